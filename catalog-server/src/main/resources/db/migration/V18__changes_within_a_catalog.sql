-- A large change works ahead of the write lock, and then reads here whether anything that committed meanwhile concerns it.
-- A replica of an earlier release leaves both columns null, and so each of its changes concerns everyone.
alter table change_log add column within_catalogs boolean;
alter table change_log add column began_ahead_at timestamp(6) with time zone;

-- The version at which all that a catalog or schema holds was last dropped or restored with it.
alter table search_text add column contents_version bigint;
