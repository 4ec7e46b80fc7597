package store

import "os"

// On Windows a new file takes its access rules from its folder, and a folder
// cannot be synced.

func inheritOwner(*os.File, string) error { return nil }
func syncFolder(string) error             { return nil }
