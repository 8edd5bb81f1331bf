fn init(needed) { this.needed = needed; this.hits = 0; }
fn hit() { this.hits += 1; }
fn waitForAll() { wait_until(this.hits >= this.needed); this.hits -= this.needed; }
