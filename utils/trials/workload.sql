-- Takes sqlite3's parser, planner, storage and built-in functions through
-- their paces, with output that does not vary.
PRAGMA foreign_keys = ON;
PRAGMA journal_mode = WAL;
CREATE TABLE depot(id INTEGER PRIMARY KEY, name TEXT UNIQUE COLLATE NOCASE);
CREATE TABLE part(
  id INTEGER PRIMARY KEY,
  depot INTEGER REFERENCES depot ON DELETE CASCADE,
  name TEXT NOT NULL,
  price REAL CHECK (price >= 0),
  stock INTEGER DEFAULT 0,
  worth REAL AS (price * stock),
  notes BLOB);
CREATE TABLE audit(part, change, PRIMARY KEY (part, change)) WITHOUT ROWID;
CREATE TRIGGER watch AFTER UPDATE OF stock ON part WHEN new.stock < 5
BEGIN
  INSERT OR IGNORE INTO audit VALUES (new.id, new.stock - old.stock);
END;

INSERT INTO depot(name) VALUES ('North'), ('South'), ('East'), ('West');
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
INSERT INTO part(depot, name, price, stock, notes)
SELECT i % 4 + 1, printf('part-%05d-%x', i * 7919 % 20011, i), i * 37 % 1000 / 8.0,
       i * 13 % 50, CASE WHEN i % 500 = 0 THEN zeroblob(9000) END
FROM n;
CREATE INDEX by_name ON part(name);
CREATE INDEX cheap ON part(depot, price DESC) WHERE price < 20;
CREATE VIEW value AS
SELECT d.name, count(*) AS parts, round(sum(worth), 2) AS worth
FROM depot d LEFT JOIN part p ON p.depot = d.id GROUP BY d.id;
ANALYZE;

SELECT * FROM value ORDER BY worth DESC;
SELECT name FROM part WHERE name GLOB 'part-0001[0-4]*' OR id IN (7, 70) ORDER BY 1;
SELECT count(*) FROM part WHERE name LIKE '%a_c%' AND price BETWEEN 10 AND 90;
SELECT depot, price, rank() OVER w, sum(stock) OVER (w ROWS 2 PRECEDING)
FROM part WHERE id < 12 WINDOW w AS (PARTITION BY depot ORDER BY price, id);
SELECT stock FROM part WHERE depot = 1 EXCEPT SELECT stock FROM part WHERE price > 124
ORDER BY 1 LIMIT 5 OFFSET 2;
SELECT name FROM depot d WHERE EXISTS (SELECT 1 FROM part WHERE depot = d.id AND price = 0);
EXPLAIN QUERY PLAN SELECT * FROM part a JOIN part b USING (name) WHERE a.depot = 2;

BEGIN;
UPDATE part SET stock = stock / 3 WHERE id % 11 = 0;
SAVEPOINT attempt;
DELETE FROM depot WHERE name = 'south';
SELECT count(*) FROM part;
ROLLBACK TO attempt;
INSERT INTO depot VALUES (1, 'Centre')
ON CONFLICT (id) DO UPDATE SET name = excluded.name RETURNING *;
COMMIT;
SELECT count(*), min(change), avg(change) FROM audit;

ALTER TABLE part RENAME COLUMN notes TO remarks;
ALTER TABLE depot ADD COLUMN opened TEXT DEFAULT '2020-02-29';
SELECT date(opened, '+1 year', 'weekday 1'), strftime('%j %s', opened) FROM depot LIMIT 1;
SELECT json_group_object(name, json_array(id, upper(name))) FROM depot;
SELECT key, value FROM json_tree('{"a": [1, 2.5, {"b": null}], "c": "\u00e9"}');
SELECT hex(substr('größe', 3, 2)), replace(trim('  a b '), ' ', '_'), quote(x'00ff'),
       CAST('12e2' AS INTEGER), 9223372036854775807 + 1, 7 / 0;

DELETE FROM part WHERE id > 60;
VACUUM;
PRAGMA integrity_check;
.mode box
SELECT * FROM value;
.dump
.sha3sum
