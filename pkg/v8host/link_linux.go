package v8host

// Loading the C++ library took a tenth of a one-file run, twice over, and images then need only libc.

// #cgo LDFLAGS: -static-libstdc++ -static-libgcc
import "C"
