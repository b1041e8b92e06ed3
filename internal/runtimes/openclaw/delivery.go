package openclaw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// providers are the channels that OpenClaw and its official plugins offer. A target may start with one and a colon.
const providers = `telegram discord slack whatsapp signal matrix mattermost msteams googlechat feishu line irc nostr qqbot wecom zalo twitch`

type channel struct {
	off          origin
	hasRecipient bool
}

// readChannels lists the channels that the settings, a plugin entry or a token in the environment set up.
func readChannels(c config, env reader.Env) map[string]channel {
	channels := map[string]channel{}
	for name := range strings.FieldsSeq(providers) {
		if env.HasAny(strings.ToUpper(name)+"_", "TOKEN") || c.Get("plugins.entries").Child(name).Get("enabled").Bool(false) {
			channels[name] = channel{}
		}
	}
	for _, entry := range c.Get("channels").Items() {
		if name := strings.ToLower(strings.Clone(entry.Key)); entry.Is(tree.Map) && !words.Listed("defaults modelbychannel", name) {
			hasDefault := func(scope *tree.Node) bool { return scope.Get("defaultTo") != nil }
			channels[name] = channel{
				off:          c.switchedOff(entry, "channels."+name, "enabled"),
				hasRecipient: hasDefault(entry) || slices.ContainsFunc(entry.Get("accounts").Items(), hasDefault),
			}
		}
	}
	return channels
}

// routes maps the key of each saved session that has a last recipient to its channel. It is nil if no sessions are on disk.
type routes map[string]string

func (s *settings) routesOf(r *reader.Reading, agent string) routes {
	known, isRead := s.routes[agent]
	dir := filepath.Join(s.dir, "agents", agent)
	database := filepath.Join(dir, "agent", "openclaw-agent.sqlite")
	isOnDisk := r.Files.Exists(filepath.Join(dir, "sessions")) || r.Files.Exists(database)
	if isRead || !paths.IsFileName(agent) || !isOnDisk {
		return known
	}
	known = routes{}
	add := func(key string, entry *tree.Node) {
		if entry.Get("lastTo", "deliveryContext.to", "delivery.context.to") != nil {
			known[strings.Clone(key)] = entry.Get("lastChannel", "deliveryContext.channel", "delivery.context.channel").Lower()
		}
	}
	if file, err := r.Files.Read(filepath.Join(dir, "sessions", "sessions.json"), files.MaxStore); err == nil {
		sessions, _, _ := tree.JSON(file.Whole())
		for _, entry := range sessions.Items() {
			add(entry.Key, entry)
		}
	}
	const query = `SELECT session_key, entry_json FROM session_nodes WHERE session_key NOT LIKE '%:run:%'`
	rows, _ := r.QueryStore(database, query)
	for _, row := range rows {
		entry, _, _ := tree.JSON(reader.TextOf(row["entry_json"]))
		add(row["session_key"], entry)
	}
	s.routes[agent] = known
	return known
}

// checkDelivery works out where a job's result goes, and foresees that it can go nowhere.
func (j job) checkDelivery() {
	delivery := j.record.Get("delivery")
	mode, to := cmp.Or(delivery.Get("mode").Lower(), "announce"), delivery.Get("to").String()
	var why string
	severity := reports.Warning
	switch {
	case delivery == nil:
		return
	case mode == "none":
		j.Job.Setup.Delivery = "none"
	case mode == "webhook":
		if j.Job.Setup.Delivery = "a webhook"; to == "" {
			why, severity = "delivery.mode is webhook, but delivery.to names no address", reports.Error
		}
	case j.session() == "main":
		j.Job.Setup.Delivery = "the main session"
	default:
		why, severity = j.checkAnnounce(delivery.Get("channel").Lower(), to)
	}
	if why != "" && j.Enabled {
		finding := j.forecast(rule.LaunchNoDelivery, delivery, "Its result has nowhere to go: %s", why).As(severity)
		// A run counts as "ok" whether or not its result arrived.
		finding.Diagnosis, finding.Refuted = reports.DeliveryFailed, finding.Refuted && j.Job.Runs.Delivered
		if off := j.settings.channels[j.Job.Setup.Delivery].off; off.isSet() {
			finding.Place = off.place // one finding for all the channel's jobs
		}
	}
}

// checkAnnounce returns why an announcement will fail, or "".
func (j job) checkAnnounce(name, to string) (why string, severity reports.Severity) {
	prefix, _, hasPrefix := strings.Cut(strings.ToLower(to), ":")
	if hasPrefix = hasPrefix && words.Listed(providers, prefix); name == "last" {
		name = ""
	}
	if hasPrefix && name != "" && name != prefix {
		return fmt.Sprintf("delivery.channel is %s, but delivery.to is an address on %s", name, prefix), reports.Error
	} else if hasPrefix {
		name = prefix
	}
	j.Job.Setup.Delivery = cmp.Or(name, "the last channel used")
	s, isBound := j.settings, j.session() == "current" && name+to == ""
	saved := s.routesOf(j.r, j.agent.id)
	last := cmp.Or(saved[j.record.Get("sessionKey").String()], saved["agent:"+j.agent.id+":main"])
	configured, isConfigured := s.channels[cmp.Or(name, last, s.soleChannel())]
	hasRecipient := to != "" || configured.hasRecipient || last != "" && cmp.Or(name, last) == last
	switch {
	case isBound:
	case configured.off.isSet():
		return configured.off.name + " is false", reports.Error
	case !isConfigured && reader.Misspelt(name, providers) != "":
		return fmt.Sprintf("OpenClaw has no channel %s, though it has %s", name, reader.Misspelt(name, providers)), reports.Warning
	case !s.found && saved == nil:
		if name == "" || to == "" {
			j.LeaveUnchecked(reports.Delivery, "it depends on openclaw.json and saved sessions, which are not here")
		}
	case name == "" && last == "" && (saved != nil || !isConfigured):
		return fmt.Sprintf("delivery.channel names none, and no saved session of the agent %s has a last one", j.agent.id), reports.Warning
	case name != "" && s.found && !isConfigured && words.Listed(providers, name):
		return fmt.Sprintf("there is no channels.%s in openclaw.json, nor a token for it in .env", name), reports.Warning
	case !hasRecipient:
		return "delivery.to is empty, the channel has no defaultTo, and no saved session has a last recipient on it", reports.Warning
	}
	return "", ""
}

// soleChannel is the one channel that is on, or "" if there are several or none.
func (s *settings) soleChannel() (sole string) {
	for name, c := range s.channels {
		if !c.off.isSet() && sole != "" {
			return ""
		} else if !c.off.isSet() {
			sole = name
		}
	}
	return sole
}
