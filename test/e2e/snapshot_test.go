package e2e

func (u *user) snapshotAgrees(...string) {}
