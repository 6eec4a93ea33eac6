PRAGMA user_version=1;
CREATE TABLE content (
	hash VARCHAR NOT NULL,
	content BLOB NOT NULL,
	PRIMARY KEY (hash)
);
CREATE TABLE source (
	collection VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	hash VARCHAR NOT NULL,
	PRIMARY KEY (collection, name, hash)
);
CREATE TABLE collection (
	id VARCHAR NOT NULL,
	definition VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
