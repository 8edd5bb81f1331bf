// A shared document. Observers see `section(Title, Words)` and `excess(Words)`, the words over the limit.

fn init(limit) {
    this.limit = limit;
    this.unclaimed = queue();
    define_property("excess", 0);
}

fn addHeading(title, words) { this.unclaimed.push([atom(title), words]); }

// Gives each heading to one author only, as [Title, PlannedWords], and then [] to all.
fn claimHeading(heading) { heading.set(this.unclaimed.shift() ?? []); }

fn writeSection(title, words) {
    remove_property("section", atom(title), ANY);
    define_property("section", atom(title), words);
    let total = properties("section", ANY, ANY).reduce(|sum, section| sum + section[1], 0);
    let excess = max(total - this.limit, 0);
    if excess != property("excess") { update_property("excess", excess); }
}

fn upload() {
    if "leadAuthor" !in caller_roles() { fail("only the lead author submits", "notLeadAuthor"); }
    if property("excess") > 0 { fail(`the limit is ${this.limit} words`, "overLimit"); }
    define_property("submitted");
}
