PRAGMA user_version=2;
CREATE TABLE alembic_version (
	version_num VARCHAR(64) NOT NULL,
	PRIMARY KEY (version_num)
);
CREATE TABLE content (
	hash VARCHAR NOT NULL,
	content BLOB NOT NULL,
	PRIMARY KEY (hash)
);
CREATE TABLE source (
	collection VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	hash VARCHAR NOT NULL,
	stored FLOAT DEFAULT '0' NOT NULL,
	PRIMARY KEY (collection, name, hash)
);
CREATE INDEX ix_source_hash ON source (hash);
CREATE TABLE collection (
	id VARCHAR NOT NULL,
	definition VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE inventory (
	collection VARCHAR NOT NULL,
	inventory VARCHAR NOT NULL,
	PRIMARY KEY (collection)
);
