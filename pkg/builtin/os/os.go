// Package os holds the ops of node:os. They describe the machine, which needs no grant.
package os

import (
	"net"
	"os"
	"os/user"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group.
func Ops() []op.Op {
	return []op.Op{
		op.Sync("uname", op.Pure(), uname),
		op.Sync("load", op.Pure(), load),
		op.Sync("cpus", op.Pure(), cpus),
		op.Sync("parallelism", op.Pure(), func(h *op.Host) int { return h.CPUs }),
		op.Sync("currentUser", op.Pure(), currentUser),
		op.Sync("interfaces", op.Pure(), interfaces),
		op.Sync("errorNumbers", op.Pure(), errorNumbers),
		op.Sync("priority", op.Pure(), priority),
		op.Sync("homedir", op.Needs(capability.Env), homedir),
	}
}

// System names the kernel and the machine.
type System struct{ Type, Hostname, Release, Version, Machine string }

func uname(*op.Host) (System, error) {
	var u unix.Utsname
	err := unix.Uname(&u)
	text := unix.ByteSliceToString
	return System{text(u.Sysname[:]), text(u.Nodename[:]), text(u.Release[:]), text(u.Version[:]), text(u.Machine[:])}, err
}

// Load holds memory in bytes and Uptime in seconds.
type Load struct {
	Total, Free uint64
	Uptime      float64
	Averages    []float64
}

// CPU is one logical core. Speed is in MHz and Times are in milliseconds.
type CPU struct {
	Model string
	Speed int
	Times struct{ User, Nice, Sys, Idle, Irq uint64 }
}

// User is an entry of the password database.
type User struct {
	UID, GID          int
	Username, Homedir string
}

func currentUser(*op.Host) (User, error) {
	u, err := user.Current()
	if err != nil {
		return User{}, err
	}
	return User{os.Geteuid(), os.Getegid(), u.Username, u.HomeDir}, nil
}

func homedir(h *op.Host) (string, error) {
	if err := h.Caps.CheckEnv("HOME"); err != nil {
		return "", err
	}
	if home, ok := h.Env.Get("HOME"); ok {
		return home, nil
	}
	u, err := currentUser(h)
	return u.Homedir, err
}

// Address is one address of a network interface.
type Address struct {
	Address, Netmask, Family, Mac string
	Internal                      bool
	CIDR                          string
	Scopeid                       *int
}

func interfaces(*op.Host) (map[string][]Address, error) {
	all, err := net.Interfaces()
	found := map[string][]Address{}
	for _, card := range all {
		addresses, _ := card.Addrs() // a card that has gone has none
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && card.Flags&net.FlagUp != 0 {
				found[card.Name] = append(found[card.Name], describe(&card, network))
			}
		}
	}
	return found, err
}

func describe(card *net.Interface, network *net.IPNet) Address {
	a := Address{
		Address: network.IP.String(), Netmask: net.IP(network.Mask).String(), Family: "IPv4",
		Mac: card.HardwareAddr.String(), Internal: card.Flags&net.FlagLoopback != 0, CIDR: network.String(),
	}
	if a.Mac == "" {
		a.Mac = "00:00:00:00:00:00"
	}
	if network.IP.To4() == nil {
		if a.Family, a.Scopeid = "IPv6", new(0); network.IP.IsLinkLocalUnicast() {
			a.Scopeid = &card.Index
		}
	}
	return a
}

func errorNumbers(*op.Host) map[string]int {
	numbers := map[string]int{"EWOULDBLOCK": int(syscall.EWOULDBLOCK), "EOPNOTSUPP": int(syscall.EOPNOTSUPP)}
	for errno := range syscall.Errno(256) {
		if name := unix.ErrnoName(errno); name != "" {
			numbers[name] = int(errno)
		}
	}
	return numbers
}

func priority(_ *op.Host, pid int) (int, error) {
	raw, err := unix.Getpriority(unix.PRIO_PROCESS, pid)
	if runtime.GOOS == "linux" {
		raw = 20 - raw // the system call avoids negative results
	}
	return raw, os.NewSyscallError("getpriority", err)
}
