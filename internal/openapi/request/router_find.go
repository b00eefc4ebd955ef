package request

import "specgate/internal/openapi/spec"

// Find returns the operations that match an escaped path best, in either of its readings, or nil.
func (r *Router) Find(method, path string) (found []*spec.Operation) {
	for _, segments := range readingsOf(path) {
		for _, best := range r.bestMatches(method, segments) {
			found = append(found, best.op)
		}
	}
	return found
}
