package plans

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"specgate/test/kit"
)

// BenchmarkPlan shows how the cost of a write changes with the size of its plan, in a folder.
func BenchmarkPlan(b *testing.B) {
	for _, writes := range []int{200, 2000} {
		b.Run(fmt.Sprint(writes, " writes"), func(b *testing.B) {
			var planning, applying time.Duration
			for b.Loop() {
				env := kit.Env{"SCRIPTS": "write", "STORE": b.TempDir(), "LOG_LEVEL": "error"}
				setup := kit.Setup{Spec: kit.RecordsSpec, API: withTickets(writes).ServeHTTP, Env: env}
				d := desk{Server: kit.Start(b, setup)}
				began := time.Now()
				res := d.plan(closeAll)
				planning, began = planning+time.Since(began), time.Now()
				for !strings.Contains(res.Data(), `"left":0`) {
					res = d.OK("apply_plan", named(b, res))
				}
				applying += time.Since(began)
			}
			b.ReportMetric(planning.Seconds()*1000/float64(b.N*writes), "ms/planned")
			b.ReportMetric(applying.Seconds()*1000/float64(b.N*writes), "ms/applied")
		})
	}
}

// BenchmarkApproval times a write that is asked for, seen and approved on the page, and repeated, in a folder.
func BenchmarkApproval(b *testing.B) {
	for name, confirm := range map[string]string{"confirmed": "update_*", "unconfirmed": "delete_*"} {
		b.Run(name, func(b *testing.B) {
			env := kit.Env{"CONFIRM": confirm, "STORE": b.TempDir(), "LOG_LEVEL": "error"}
			s := kit.Start(b, kit.Setup{Spec: kit.RecordsSpec, API: withTickets(1).ServeHTTP, Env: env})
			for i := 0; b.Loop(); i++ {
				rename := fmt.Sprintf(`{"id":1,"title":"Title %d"}`, i)
				if name == "confirmed" {
					s.Visit(kit.Link(b, s.Call("update_ticket", rename).Text)).Press("Approve")
				}
				s.OK("update_ticket", rename)
			}
		})
	}
}
