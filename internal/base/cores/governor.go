// Package cores spares a server the waking of threads that have nothing to do. It acts on the whole process, so only
// a program's main may start it.
package cores

import (
	"net/http"
	"os"
	"runtime"
	"sync"
)

// enoughAlone is how many requests in a row must have had no company. It keeps the changes rare, since each stops
// every goroutine for a moment.
const enoughAlone = 100

// Governor keeps the process on one core while its requests come one at a time, and gives it all of them as soon as
// two overlap. net/http hands a request from goroutine to goroutine, and with a core to spare each step wakes a thread
// there, which is a seventh of a call's processor time.
type Governor struct {
	mu              sync.Mutex
	inFlight, alone int
}

// NewGovernor returns nil, which changes nothing, where the operator has chosen the number of cores.
func NewGovernor() *Governor {
	if os.Getenv("GOMAXPROCS") != "" {
		return nil
	}
	return &Governor{}
}

// Watch returns a handler whose requests count.
func (g *Governor) Watch(handler http.Handler) http.Handler {
	if g == nil {
		return handler
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.enter()
		defer g.leave()
		handler.ServeHTTP(w, r)
	})
}

func (g *Governor) enter() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight++
	switch isOnOneCore := g.alone == enoughAlone; {
	case g.inFlight > 1:
		g.alone = 0
		if isOnOneCore {
			runtime.SetDefaultGOMAXPROCS()
		}
	case !isOnOneCore:
		g.alone++
		if g.alone == enoughAlone {
			runtime.GOMAXPROCS(1)
		}
	}
}

func (g *Governor) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight--
}
