CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT, total REAL, status TEXT, refunded REAL DEFAULT 0);
INSERT INTO orders (id, item, total, status) VALUES
  (1, 'kettle', 39.90, 'shipped'),
  (2, 'toaster', 24.50, 'pending'),
  (3, 'espresso machine', 349.00, 'pending');
