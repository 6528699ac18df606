//go:build !rogchap

package v8host

// The linker sends V8's calls to its own memory functions through pages_linux.cc.

/*
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS29CreateAddressSpaceReservationEPvmmNS1_16MemoryPermissionE
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS27FreeAddressSpaceReservationENS0_23AddressSpaceReservationE
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS14SetPermissionsEPvmNS1_16MemoryPermissionE
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS13DecommitPagesEPvm
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base23AddressSpaceReservation8AllocateEPvmNS0_2OS16MemoryPermissionE
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base23AddressSpaceReservation4FreeEPvm
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base23AddressSpaceReservation14SetPermissionsEPvmNS0_2OS16MemoryPermissionE
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base23AddressSpaceReservation13DecommitPagesEPvm
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS4FreeEPvm
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS7ReleaseEPvm
#cgo LDFLAGS: -Wl,--wrap=_ZN2v84base2OS8AllocateEPvmmNS1_16MemoryPermissionE
*/
import "C"
