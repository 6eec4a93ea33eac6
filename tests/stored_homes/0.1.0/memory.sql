PRAGMA user_version=2;
CREATE TABLE alembic_version (
	version_num VARCHAR(64) NOT NULL,
	PRIMARY KEY (version_num)
);
CREATE TABLE memory (
	user VARCHAR NOT NULL,
	id VARCHAR NOT NULL,
	tier VARCHAR NOT NULL,
	status VARCHAR NOT NULL,
	has_rules BOOLEAN NOT NULL,
	agents VARCHAR NOT NULL,
	goal VARCHAR NOT NULL,
	conversation VARCHAR NOT NULL,
	created BIGINT NOT NULL,
	revision BIGINT NOT NULL,
	body VARCHAR NOT NULL,
	terms VARCHAR NOT NULL,
	vector BLOB,
	PRIMARY KEY (user, id)
);
CREATE INDEX memory_by_tier ON memory (user, tier, created);
CREATE INDEX memory_by_revision ON memory (user, revision);
CREATE INDEX memory_by_rules ON memory (user, has_rules, created);
CREATE INDEX memory_by_goal ON memory (user, goal);
CREATE TABLE memory_version (
	user VARCHAR NOT NULL,
	revision BIGINT NOT NULL,
	deletions INTEGER NOT NULL,
	PRIMARY KEY (user)
);
