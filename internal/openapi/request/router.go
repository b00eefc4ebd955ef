package request

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"sync"

	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// Router tells which of a spec's operations the API would give a path to.
type Router struct {
	byMethod map[string][]listed
	byOp     map[*spec.Operation]*route
}

// listed lets a path pass over most routes without a look at them.
type listed struct {
	*route
	// needs holds the bit of each literal segment.
	needs uint64
}

// bitOf is the same for all spellings that strings.EqualFold takes as equal.
func bitOf(segment string) uint64 {
	return 1 << (crc32.ChecksumIEEE([]byte(strings.ToUpper(strings.ToLower(segment)))) % 64)
}

type route struct {
	op *spec.Operation
	// segments are in lower case, with * for each variable.
	segments []string
	// weights say how much of each segment is literal.
	weights []int

	once     sync.Once
	spanning []int // read when a path first has segments to spare
}

const literal = math.MaxInt

// NewRouter returns the Router of every operation in doc, exposed or not, and of any more.
func NewRouter(doc *spec.Document, more ...*spec.Operation) *Router {
	r := &Router{byMethod: map[string][]listed{}, byOp: map[*spec.Operation]*route{}}
	for _, op := range slices.Concat(doc.Operations, more) {
		path, _, _ := strings.Cut(op.Path, "#")
		path, _, _ = strings.Cut(path, "?")
		var pattern strings.Builder
		for _, piece := range spec.SplitTemplate(strings.TrimSuffix(path, "{")) {
			if piece.Variable {
				piece.Text = "*"
			}
			pattern.WriteString(piece.Text)
		}
		folded := strings.ToLower(text.UnescapePath(pattern.String()))
		rt := &route{op: op, segments: strings.FieldsFunc(folded, isSlash)}
		var needs uint64
		for _, segment := range rt.segments {
			weight := literal
			if variables := strings.Count(segment, "*"); variables > 0 {
				weight = len(segment) - variables
			} else {
				needs |= bitOf(segment)
			}
			rt.weights = append(rt.weights, weight)
		}
		r.byMethod[op.Method], r.byOp[op] = append(r.byMethod[op.Method], listed{rt, needs}), rt
	}
	return r
}

// Rivals returns the operations that match an escaped path better than own,
// whose path it is: in any letter case, and with %2F read as a slash too.
func (r *Router) Rivals(own *spec.Operation, path string) []*spec.Operation {
	self := r.byOp[own]
	if !strings.Contains(own.Path, "{") {
		return nil
	}
	var rivals []*spec.Operation
	for _, segments := range readingsOf(path) {
		best := r.bestMatches(own.Method, segments)
		if !slices.Contains(best, self) {
			for _, rival := range best {
				rivals = append(rivals, rival.op)
			}
		}
	}
	return rivals
}

// readingsOf splits an escaped path as it is sent and, if that differs, with %2F as a slash.
func readingsOf(path string) [][]string {
	var asSent []string
	for segment := range strings.FieldsFuncSeq(path, isSlash) {
		asSent = append(asSent, text.UnescapePath(segment))
	}
	readings := [][]string{asSent}
	if decoded := strings.FieldsFunc(text.UnescapePath(path), isSlash); !slices.Equal(decoded, asSent) {
		readings = append(readings, decoded)
	}
	return readings
}

func (r *Router) bestMatches(method string, segments []string) (best []*route) {
	var held uint64
	for _, segment := range segments {
		held |= bitOf(segment)
	}
	for _, other := range r.byMethod[method] {
		if other.needs&^held != 0 || len(segments) < len(other.segments) || !other.matchFrom(0, segments) {
			continue
		}
		if len(best) == 0 || slices.Compare(other.weights, best[0].weights) > 0 {
			best = []*route{other.route}
		} else if slices.Equal(other.weights, best[0].weights) {
			best = append(best, other.route)
		}
	}
	return best
}

func (rt *route) matchFrom(i int, segments []string) bool {
	if i == len(rt.segments) || len(segments) == 0 {
		return i == len(rt.segments) && len(segments) == 0
	}
	if rt.segments[i] != "*" && !text.Match(rt.segments[i], segments[0]) {
		return false
	}
	if rt.matchFrom(i+1, segments[1:]) {
		return true
	}
	spare := len(segments) - (len(rt.segments) - i)
	return spare > 0 && rt.weights[i] != literal && rt.spans(i) && rt.matchFrom(i+1, segments[1+spare:])
}

// spans reports whether the variable in segment i may hold slashes.
func (rt *route) spans(i int) bool {
	rt.once.Do(func() { rt.spanning = rt.op.SpanningSegments() })
	return slices.Contains(rt.spanning, i)
}

// Find returns the operations that match an escaped path best, in either of its readings, or nil.
func (r *Router) Find(method, path string) (found []*spec.Operation) {
	for _, segments := range readingsOf(path) {
		for _, best := range r.bestMatches(method, segments) {
			found = append(found, best.op)
		}
	}
	return found
}
