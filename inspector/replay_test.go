package inspector

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/recording"
	"github.com/archebt/arche-bt/internal/storage"
)

type Pack struct {
	Coins  uint64
	Debt   int8
	Weight float32
	Label  string
	Open   bool
	Owner  ecs.Entity
	Age    time.Duration
	Items  []int
}

func TestValuesAreRecordedAsTheyWereRead(t *testing.T) {
	type purse struct{ Coins uint64 }
	for want, node := range map[string]bp.Node{
		"Pack.Coins = 18446744073709551615":                   bp.Leaf("Rich").Bind("Coins", "Pack.Coins"),
		"Pack.Debt = -3, Pack.Weight = 0.1, Pack.Open = true": bp.Expr("Pack.Debt < 0 && Pack.Debt < Pack.Weight && Pack.Open"),
		"Pack.Open = true":                                    bp.Expr("Pack.Open || twice(1) > Pack.Debt"),
		"Pack.Debt = -3, twice(Pack.Debt + 1) = -4":           bp.Expr("twice(Pack.Debt + 1) > 0"),
		`Pack.Label = "a label that is far too long fo"…`:     bp.Expr(`Pack.Label == ""`),
		"Pack.Owner = no entity, alive(Pack.Owner) = false":   bp.Expr("alive(Pack.Owner)"),
		"Pack.Owner.Pack.Age is absent":                       bp.Compare("Pack.Owner.Pack.Age", ">", time.Second),
		"len(Pack.Items) = 2, Pack.Items[1] = 8":              bp.Expr("len(Pack.Items) > Pack.Items[1]"),
		"Pack.Age = 1.5s, new Pack.Age = 3s":                  bp.Assign("Pack.Age", bp.Expression("2 * Pack.Age")),
		"Pack.Items[0] = 5":                                   bp.Switch(bp.Key("Pack.Items[0]"), bp.Case(5, bp.Idle())),
	} {
		world := ecs.NewWorld()
		ai, agent, calls := bttask.New(&world), world.NewEntity(), 0
		bttask.Access[Pack](ai).Set(agent, Pack{1<<64 - 1, -3, 0.1, "a label that is far too long foé it", true, ecs.Entity{}, 1500 * time.Millisecond, []int{5, 8}})
		bttask.ConditionWith(ai, "Rich", func(bttask.Run, *purse) bool { return true })
		bttask.Func1(ai, "twice", func(x int) int { calls++; return 2 * x })
		recorder := ai.Record(recording.MinSize)
		ai.MustStart(agent, ai.MustCompile(bp.NewTree("pack", node)))
		ai.Update(&world)
		var file bytes.Buffer
		_, err := recorder.WriteTo(&file)
		require.NoError(t, err)
		rec, err := recording.Read(&file)
		require.NoError(t, err)
		steps := newPast(rec, 0, newVersion).timeline(agentID{0, agent}, 0)
		assert.Equal(t, want, steps[2].Details)
		assert.LessOrEqual(t, calls, 1)
	}
}

// FuzzReplay puts every question to whatever opens. It mends the checksums, which would hide the rest.
func FuzzReplay(f *testing.F) {
	file, err := os.ReadFile("../internal/recording/testdata/v1/day.rec")
	require.NoError(f, err)
	f.Add(file)
	f.Add(file[:len(file)-200])
	f.Fuzz(func(t *testing.T, file []byte) {
		file = slices.Clone(file)
		for rest := file[bytes.IndexByte(file, '\n')+1:]; len(rest) >= 8; {
			end := min(8+int(binary.LittleEndian.Uint32(rest)), len(rest))
			binary.LittleEndian.PutUint32(rest[4:], crc32.ChecksumIEEE(rest[8:end]))
			rest = rest[end:]
		}
		rec, err := recording.Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		p := newPast(rec, 0, newVersion)
		for name, v := range p.documents {
			for id := range uint32(4) {
				frame := rec.Last() - 3*int64(id)
				_, _ = p.find(id, frame)
				endings, _ := p.endings(endingsRequest{frame, name, "hungry", "failed"})
				_, err := json.Marshal([]any{v.file(), endings, p.recall(recallRequest{frame, false, name, "doze", agentID{0, storage.EntityOf(id, 0)}})})
				require.NoError(t, err)
			}
		}
	})
}
