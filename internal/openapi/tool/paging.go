package tool

import (
	"context"
	"fmt"
	"net/http"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/request"
	"specgate/internal/reply/paging"
)

func (t *Tool) readPaging() *paging.Style {
	return paging.StyleOf(paging.Operation{
		Schema: t.Schema(), Path: t.Operation.Path, Pageable: t.Operation.Extension("x-ms-pageable"),
		Sample: t.Operation.ReplySample, Writes: !IsReadOnly(t.Pick), Replaceable: t.Operation.IsReplaceable(),
		Edits: !t.isGet() && t.Operation.Method != http.MethodPost,
	}, paging.Statement(t.Entry.Paging))
}

// checkPaging warns of an entry whose paging names an argument that the tool lacks.
func (t *Tool) checkPaging() {
	if t.Entry.Paging.Parameter == "" {
		return
	}
	if err := t.Paging().Fault(); err != nil {
		t.Warnings = append(t.Warnings, fmt.Sprintf("%s: %v", t.Operation, err))
	}
}

// Continue is Check for a later page, whose arguments have passed it but for the API's own token or number. Those are
// not held to the spec, which may be wrong about them. The pins hold as ever.
func (t *Tool) Continue(ctx context.Context, arguments *jsontree.Value) (*request.Call, error) {
	values, _ := t.repair(ctx, arguments)
	return t.assemble(ctx, values)
}
