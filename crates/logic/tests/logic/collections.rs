//! Sets, maps and queues.

use crate::support::check;

#[test]
fn sets() {
    check(
        "",
        r#"
        .set.create(R) & .set.add_all(R, [b, 1, b]) & .set.add(R, 1 + 1) ==> {1,2,b}
        .set.add(R, a) & .set.union(R, R) & .set.remove(R, z) ==> {a}
        .set.add_all(R, [1, 2, 3]) & .set.difference(R, [2]) & .set.intersection(R, [2, 3]) ==> {3}
        .set.add_all(S, [b, a]) & .member(R, S) ==> a; b
        .set.add(S, a) & .member(a, S) & not .member(b, S) & .type(S, set) & .length(S, R) ==> 1
        .set.add(S, 1) & .set.copy(S, R) & .set.clear(S) & .empty(S) ==> {1}
        .set.add_all(S, [f(_), g(X)]) & .set.to_list(S, [f(1), g(R)]) ==> R
        .set.add_all(S, [1, 2]) & .member(R, S) & .set.add(S, R + 10) ==> 1; 2
        .set.create(taken) ==> no
        .set.add([], 1) ==> wrong_arguments
        "#,
    );
}

#[test]
fn maps() {
    check(
        "",
        r#"
        .map.create(R) & .map.put(R, b, 1) & .map.put(R, a, 2) & .map.put(R, b, 3) ==> {a->2,b->3}
        .map.put(M, a, 1) & .map.get(M, a, R) & not .map.get(M, z, _) ==> 1
        .map.create(M) & .map.get(M, z, R, 1 + 1) ==> 2
        .map.put(M, b, 1) & .map.put(M, a, 2) & (.map.key(M, R) | .map.value(M, R)) ==> a; b; 2; 1
        .map.put(M, a, 1) & .map.key(M, a) & .map.remove(M, a, R) & not .map.remove(M, a, _) ==> 1
        .map.put(M, a, 1) & .map.copy(M, R) & .map.clear(M) & .empty(M) ==> {a->1}
        .map.put(M, k, f(_)) & .map.get(M, k, f(1)) & .map.get(M, k, f(2)) ==> yes
        .map.create(M) & .member(_, M) ==> wrong_arguments
        .set.create(S) & .map.put(S, a, 1) ==> wrong_arguments
        "#,
    );
}

#[test]
fn queues() {
    check(
        "",
        r#"
        .queue.create(R) & .queue.add(R, b) & .queue.add_all(R, [a, b]) ==> [b, a, b]
        .queue.create(Q) & .queue.add_all(Q, [b, a]) & .queue.remove(Q, b) & .queue.head(Q, R) ==> a
        .queue.create(Q) & .type(Q, queue) & not .queue.head(Q, _) & not .queue.remove(Q, _) ==> yes
        .queue.create(Q) & .queue.add(Q, 1) & .queue.copy(Q, C) & .queue.clear(Q) & .member(R, C) ==> 1
        .queue.create(Q, priority) & .queue.add_all(Q, [5, 3, 4, 1]) & .queue.to_list(Q, R) ==> [1,3,4,5]
        .queue.add(Q, 1) ==> wrong_arguments
        "#,
    );
    check(
        "drained(Q, L) :- .findall(X, .range(_, 1, .length(Q)) & .queue.remove(Q, X), L).",
        ".findall(X, .random(X, 99), L) & .queue.create(Q, priority) & .queue.add_all(Q, L) \
         & drained(Q, Sorted) & .sort(L, Sorted) ==> yes",
    );
}

#[test]
fn nothing_contains_itself_or_nests_without_end() {
    check(
        "outwards(0, _). outwards(N, S) :- N > 0 & .set.add(Outer, S) & outwards(N - 1, Outer).
         inwards(0, _). inwards(N, S) :- N > 0 & .set.create(Inner) & .set.add(S, Inner) & inwards(N - 1, Inner).",
        r#"
        .set.create(S) & .set.add(S, S) ==> wrong_arguments
        .queue.create(Q) & .map.put(M, k, [f(Q)]) & .queue.add(Q, g(M)) ==> wrong_arguments
        .set.create(A) & .set.add(B, A) & .set.copy(B, C) & .set.add(A, C) ==> wrong_arguments
        .set.create(A) & .set.add(S, A) & not .member(S, S) & .set.remove(S, S) & R = S ==> {{}}
        .set.create(S) & .map.put(R, a, S) & .map.put(R, b, S) & .set.add(S, 1) ==> {a->{1},b->{1}}
        .set.create(S) & outwards(50, S) & inwards(40, S) ==> yes
        .set.create(S) & outwards(200, S) ==> limit_exceeded
        .set.create(S) & inwards(200, S) ==> limit_exceeded
        "#,
    );
}
