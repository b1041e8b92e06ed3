package hermes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// platforms are those that Hermes delivers to without a plugin.
const platforms = `telegram discord slack whatsapp whatsapp_cloud signal matrix mattermost homeassistant dingtalk feishu wecom wecom_callback
	weixin sms email webhook bluebubbles qqbot yuanbao`

// chatless are the places where a job can be made but to which nothing can be sent.
const chatless = "webui api_server cli local tui desktop"

// readPlatforms finds the platforms that are set up at all, and those that have a home channel.
func (p *profile) readPlatforms(r *reader.Reading, settings *tree.Node) {
	gateway, _ := readYAML(r, filepath.Join(p.dir, "gateway.json"))
	scopes := []*tree.Node{settings, settings.Get("platforms"), settings.Get("gateway.platforms"), gateway.Get("platforms")}
	p.configured, p.homeChannels = map[string]bool{}, map[string]bool{}
	for name := range strings.FieldsSeq(platforms) {
		hasHome := func(scope *tree.Node) bool { return reader.Flatten(scope.Child(name).Get("home_channel")) != "" }
		if p.env.HasAny(strings.ToUpper(name)+"_HOME_", "") || settings.Get(name+"_home_channel").String() != "" || slices.ContainsFunc(scopes, hasHome) {
			p.homeChannels[name] = true
		}
		isInSettings := slices.ContainsFunc(scopes, func(scope *tree.Node) bool { return scope.Child(name) != nil })
		p.configured[name] = isInSettings || p.env.HasAny(strings.ToUpper(name)+"_", "")
	}
}

// lacksToken is true only beside another platform's token, since without any the tokens are kept elsewhere.
func (p *profile) lacksToken(platform string) bool {
	const withTokens = "telegram discord slack"
	hasToken := func(name string) bool { return p.env.HasAny(strings.ToUpper(name)+"_", "TOKEN") }
	return words.Listed(withTokens, platform) && !p.configured[platform] && slices.ContainsFunc(strings.Fields(withTokens), hasToken)
}

// checkDelivery works out where a job's result goes, and foresees that it can go nowhere.
func (p *profile) checkDelivery(item reader.Item, record *tree.Node) {
	deliver := record.Get("deliver")
	var shown, faults []string
	for _, target := range deliver.Strings() {
		platform, why := p.resolve(strings.ToLower(target), record.Get("origin"))
		if shown = append(shown, platform); why != "" {
			faults = append(faults, why)
		}
	}
	item.Job.Setup.Delivery = workspace.Clip(strings.Join(shown, ", "), 100)
	switch {
	case len(faults) == 0 || !item.Enabled:
	case faults[0] == unknowable:
		item.LeaveUnchecked(reports.Delivery, unknowable)
	default:
		// Hermes records most of these as "ok", so no run refutes them.
		finding := item.Report(rule.LaunchNoDelivery, item.At(deliver), "Its result has nowhere to go: "+faults[0]).As(reports.Warning)
		finding.Diagnosis = reports.DeliveryFailed
		finding.Help = "Set deliver to platform:chat with hermes cron edit --deliver, or give the platform a home channel with /sethome."
	}
}

const unknowable = "it depends on a home channel, and there is no .env here that could set one"

// resolve returns the platform that a target means, and why nothing can be sent there, if so.
func (p *profile) resolve(target string, origin *tree.Node) (platform, why string) {
	platform, chat, _ := strings.Cut(target, ":")
	from := origin.Get("platform").Lower()
	hasOrigin := from != "" && origin.Get("chat_id") != nil
	if platform == "origin" && hasOrigin {
		platform = from
	}
	switch {
	case target == "local":
		return "local files only", ""
	case words.Listed(chatless, platform):
		return platform, fmt.Sprintf("it is addressed to %s, which is no platform that Hermes delivers to", platform)
	case words.Listed("origin all", platform) && len(p.homeChannels) == 0:
		return platform, fmt.Sprintf("deliver is %s, but the job has no origin, and neither %s nor .env names a home channel", platform, p.shown)
	case reader.Misspelt(platform, platforms) != "":
		return platform, fmt.Sprintf("Hermes has no platform %s, though it has %s", platform, reader.Misspelt(platform, platforms))
	case p.lacksToken(platform):
		return platform, fmt.Sprintf("neither %s nor .env sets %s up", p.shown, platform)
	case chat != "" || hasOrigin && platform == from || p.homeChannels[platform] || !words.Listed(platforms, platform):
		return platform, ""
	case len(p.env) == 0:
		return platform, unknowable
	}
	return platform, fmt.Sprintf("deliver names no chat on %s, and neither %s nor .env gives that a home channel", platform, p.shown)
}
