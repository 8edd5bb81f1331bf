fn init() { define_property("coins", 0); }

fn add(amount) {
    if amount <= 0 { fail("only positive amounts", "negative", amount); }
    update_property("coins", property("coins") + amount);
}

fn take(amount, left) {
    wait_until(property("coins") >= amount);
    update_property("coins", property("coins") - amount);
    left.set(property("coins"));
}
