package daemon

import (
	"os"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

// putOff keeps a result for latest.json, so that a run of small changes ends in one write.
func (d *daemon) putOff(result *sweep.Result, digest string) {
	if digest == d.lastDigest {
		d.unstored, d.catchUp = nil, time.Time{}
	} else {
		d.unstored, d.catchUp = result, d.nextWrite()
	}
}

// nextWrite is when latest.json may take a change that is no news, such as a healthy queue item moving on. The larger it is, the later.
func (d *daemon) nextWrite() time.Time {
	const perKilobyte, longest = 10 * time.Millisecond, 45 * time.Second
	latest, err := os.Stat(reports.LatestPath(d.cfg.StateDir))
	if err != nil {
		return time.Now()
	}
	rest := min(time.Duration(latest.Size()/1000)*perKilobyte, longest)
	return earliest(d.catchUp, latest.ModTime().Add(rest), time.Now().Add(rest))
}

func (d *daemon) storeLatest() {
	result := d.unstored
	if d.unstored, d.catchUp = nil, (time.Time{}); result == nil || d.holdLock() != nil {
		return
	}
	if err := d.sweeper.StoreLatest(result); err != nil {
		d.lastNews, d.retry = "", time.Now().Add(pollEvery)
		d.Log.Error("latest.json could not be written", zap.Error(err))
		return
	}
	d.lastDigest = reports.Digest(result.Report, result.Plan)
}
