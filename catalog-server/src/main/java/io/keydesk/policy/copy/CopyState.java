package io.keydesk.policy.copy;

/** How a filtered copy stands. */
public enum CopyState {
    /** A reader has asked for it, and no worker has taken it yet. */
    WAITING,
    /** A worker builds it for the first time. */
    BUILDING,
    CURRENT,
    /** Its source has changed, and it is still served. */
    BEHIND,
    /** It is further behind than the setting allows, so its readers are refused. */
    STALE,
    /** The last attempt failed. An earlier build is served for as long as one that is behind would be. */
    FAILED,
    DELETING
}
