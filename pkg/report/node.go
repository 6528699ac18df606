package report

import (
	"strings"
	"time"
)

// node is a test, step or suite, as far as the events have told.
type node struct {
	name   string
	parent *node
	depth  int
	role   Role
	status Status

	started, ended bool
	// startedAt serves for a node whose End never comes.
	startedAt time.Time
	duration  time.Duration
	reason    string
	failure   *Failure
	// bystander marks a node that failed only because its file stopped.
	bystander bool
	// replayed says that a reproduce line was printed for it or below it.
	replayed       bool
	diagnostics    []string
	failedChildren []*node
}

// title is the node's name after its ancestors'.
func (n *node) title() string {
	if n.parent == nil {
		return n.name
	}
	return n.parent.title() + " > " + n.name
}

// outerTest returns the outermost test that holds n or is n: what --filter can select.
func (n *node) outerTest() *node {
	var test *node
	for ; n != nil; n = n.parent {
		if n.role == Test {
			test = n
		}
	}
	return test
}

// reportable says whether n gets its own entry in lists of results.
// A suite does when no child's failure explains its own.
func (n *node) reportable() bool {
	if n.role == Suite {
		return n.status == Failed && !n.bystander && n.isCause()
	}
	return n.role == Test
}

// isCause says whether a failed node has more to tell than that something else failed.
func (n *node) isCause() bool {
	if n.bystander {
		return false
	}
	for _, child := range n.failedChildren {
		if !child.bystander {
			return n.failure.Path != "" || n.failure.Timeout
		}
	}
	return true
}

// rootCause follows failed children down to the first failure that is a cause.
func (n *node) rootCause() *Failure {
	if !n.isCause() {
		for _, child := range n.failedChildren {
			if !child.bystander {
				return child.rootCause()
			}
		}
	}
	return n.failure
}

// headline is the first line of the failure, without colour.
func (f *Failure) headline() string {
	line, _, _ := strings.Cut(strings.TrimSpace(f.Detail), "\n")
	return stripColor(strings.TrimSpace(line))
}
