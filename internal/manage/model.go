package manage

import (
	"context"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// TestModel has the language model judge and sum up a sample, and returns its line. If it passes, its pause ends.
func (m Manager) TestModel(ctx context.Context, user radar.User) (radar.Phrase, error) {
	if err := Allow(user, Administer); err != nil {
		return radar.Phrase{}, err
	}
	return m.testModel(ctx, user, m.engine.Plan())
}

// TestUnsavedModel is TestModel for the settings as a change would leave them.
func (m Manager) TestUnsavedModel(ctx context.Context, user radar.User, change Change) (radar.Phrase, error) {
	if err := Allow(user, Administer); err != nil {
		return radar.Phrase{}, err
	}
	plan, _, err := m.Try(ctx, user, change)
	if err != nil {
		return radar.Phrase{}, err
	}
	return m.testModel(ctx, user, plan)
}

func (m Manager) testModel(ctx context.Context, user radar.User, plan *config.Plan) (radar.Phrase, error) {
	if plan.Model == nil {
		return radar.Phrase{}, refuse(Missing, "no language model is set up; give its address and name in the settings, or under `ai`",
			"还没有设置大模型；请在“设置”或配置文件的 `ai` 下填写地址和模型名称")
	}
	if err := m.record(ctx, user, radar.AuditEntry{Action: radar.Tested, Kind: radar.OnSettings}); err != nil {
		return radar.Phrase{}, err
	}
	line, err := m.engine.Model.Try(ctx, plan.Model, plan.Language)
	if err != nil {
		return line, unreachable(err)
	}
	if saved := m.engine.Plan(); saved.Model != nil && *saved.Model == *plan.Model {
		err = m.engine.Model.Recovered(ctx, saved)
	}
	return line, err
}
