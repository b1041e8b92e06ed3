package daemon

import (
	"cmp"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

// latestLag is how long latest.json may go without a change that is no news, such as a healthy queue item moving on.
const latestLag = 45 * time.Second

// putOff keeps a result for latest.json, so that a run of small changes ends in one write.
func (d *daemon) putOff(result *sweep.Result, digest string) {
	if digest == d.lastDigest {
		d.unstored, d.catchUp = nil, time.Time{}
	} else {
		d.unstored, d.catchUp = result, cmp.Or(d.catchUp, time.Now().Add(latestLag))
	}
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
