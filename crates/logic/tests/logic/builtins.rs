//! The built-ins on lists, strings, types, terms, numbers, chance and time.

use obligo_logic::{Op, builtins};

use crate::support::check;

#[test]
fn every_name_resolves_to_its_own_definition() {
    for signature in builtins::actions().map(|(_, signature)| signature).chain(builtins::functions()) {
        let op = builtins::resolve(signature.name(), *signature.arity.start());
        assert_eq!(builtins::signature(op).map(|found| found.usage), Some(signature.usage));
    }
    assert_eq!(builtins::resolve(".mem", 2), Op::Action);
}

#[test]
fn no_arguments_make_a_built_in_panic() {
    let values = [
        "X", "_", "0", "-1", "2", "0/0", "a", "\"é(\"", "\"\"", "[]", "[1,b]", "[X|Y]", "f(X)", "S", "M", "Q",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for signature in builtins::actions().map(|(_, signature)| signature).chain(builtins::functions()) {
        for _ in 0..60 {
            let count = random.usize(*signature.arity.start()..=(*signature.arity.end()).min(4));
            let args: Vec<_> = (0..count).map(|_| values[random.usize(..values.len())]).collect();
            let call = format!("{}({})", signature.name(), args.join(","));
            let is_function = matches!(builtins::resolve(signature.name(), count), Op::Function(_));
            let goal = if is_function { format!("_ = {call}") } else { call };
            let query = format!(".set.add(S, 1) & .map.put(M, a, S) & .queue.create(Q) & not not {goal}");
            let found = crate::support::answers("", &query);
            assert!(
                ["yes", "no", "wrong_arguments", "internal_action", "limit_exceeded"].contains(&&*found),
                "{goal}: {found}"
            );
        }
    }
}

#[test]
fn lists() {
    check(
        "weight(ant, 1). weight(cow, 600). weight(dog, 20).",
        r#"
        .member(R, [x, 2, "s", x]) ==> x; 2; "s"; x
        .member(1 + 1, [1, 2, 2]) ==> yes; yes
        .member(x, [y, x[note], R]) ==> R; x
        .member(f(1), [f(R)]) ==> 1
        .member(R[hot], [tea[hot], ice[cold]]) ==> tea
        T = [b] & .member(R, [a | T]) ==> a; b
        .member(R, [a | _]) ==> a
        .member(x, L) ==> wrong_arguments
        .member(x) ==> wrong_arguments
        .length([a, [b, c]], R) ==> 2
        .length("héllo", R) ==> 5
        .length([a, b], 3 - 1) ==> yes
        .length(word, R) ==> no
        R = .length("ab") + .length([]) ==> 2
        R = .length(word) ==> wrong_arguments
        .empty([]) & .empty("") & not .empty([[]]) & not .empty(x) ==> yes
        .nth(1, [a, b], R) ==> b
        .nth(R, [a, b, a], a) ==> 0; 2
        .nth(I, "hé", C) & R = [I, C] ==> [0,"h"]; [1,"é"]
        .nth(0, [f(R)], f(3)) ==> 3
        .nth(2, [a, b], R) ==> internal_action
        .nth(-1, "ab", R) ==> internal_action
        .concat([1], [], [2, 3], R) ==> [1,2,3]
        .concat([1], [2 | T], R) ==> [1,2|T]
        .concat([X], [b], [a, R]) & X == a ==> b
        .concat([1 | T], [2], R) ==> wrong_arguments
        .concat([1], two, R) ==> wrong_arguments
        .delete(a, [a, b, a[x]], R) ==> [b]
        .delete(f(_), [f(1), g(2), f(3)], R) ==> [g(2)]
        .delete(f(X), [f(1), f(2)], R) & not .ground(X) ==> []
        .delete(0, [a, b], R) ==> [b]
        .delete(5, [a, b], R) ==> [a,b]
        .delete(1, 9, [a, b, c], R) ==> [a]
        .delete(1, "héy", R) ==> "hy"
        .delete(1, 9, "abc", R) ==> "abc"
        .delete("n+", "banner", R) ==> "baer"
        .delete(a, b, R) ==> wrong_arguments
        .reverse([1, [2, 3], 4 | T], R) ==> [4,[2,3],1|T]
        .reverse("héy", R) ==> "yéh"
        .reverse(word, R) ==> wrong_arguments
        .sort([b, 2, "s", [0], a(1), 2], R) ==> [2,2,"s",[0],a(1),b]
        .min([3, 1, 2], R) ==> 1
        .max([3, z, "s"], R) ==> z
        .max([], R) ==> no
        .max(w(W, A), weight(A, W), R) ==> w(600,cow)
        .min([W, A], weight(A, W) & W > 1, R) ==> [20,dog]
        .min(W, weight(bee, W), R) ==> no
        .range(R, -1, 1) ==> -1; 0; 1
        .range(R, 9, 0, -4) ==> 9; 5; 1
        .range(R, 2, 1) ==> no
        .range(2, 1, 3) & not .range(4, 1, 3) ==> yes
        .range(R, 1, 3, 0) ==> wrong_arguments
        .findall(A, weight(A, _), R) ==> [ant,cow,dog]
        .setof(W div 100, weight(_, W), R) ==> [0,6]
        .count(weight(_, _), 1 + 2) & R = .count(weight(_, 1)) ==> 1
        .eval(R, weight(bee, _)) ==> false
        "#,
    );
}

#[test]
fn parts_of_lists() {
    check(
        "",
        r#"
        .prefix(R, [1, 2]) ==> [1,2]; [1]; []
        .prefix([1, R | _], [1, 2, 3]) ==> 2; 2
        .prefix([1, 2, 3], [1, 2]) ==> no
        .prefix(R, "hé") ==> "hé"; "h"; ""
        .prefix("ab", "abc") ==> yes
        .suffix(R, [1, 2]) ==> [1,2]; [2]; []
        .suffix("c", "abc") & not .suffix("a", "abc") ==> yes
        .suffix(x, [x]) ==> wrong_arguments
        .sublist(R, [1, 2]) ==> [1,2]; [1]; [2]; []
        .sublist([R, b], [a, b, c, b]) ==> a; c
        .sublist([], [a]) ==> yes
        .union([c, a], [b, a], R) ==> [a,b,c]
        .intersection([c, a, c], [c, b], R) ==> [c]
        .difference([c, a, c, b], [b], R) ==> [a,c]
        .union(a, [], R) ==> wrong_arguments
        "#,
    );
}

#[test]
fn strings() {
    check(
        "",
        r#"
        .concat("n", 1, 'A b', f("s"), R) ==> "n1A bf(\"s\")"
        .concat(a, b, ab) ==> yes
        .substring("an", "banana") & not .substring("x", "banana") ==> yes
        .substring("an", "bénana", R) ==> 3
        .substring("ana", "banana", S, E) & R = [S, E] ==> [1,3]; [3,5]
        .substring("ban", "banana", 0) ==> yes
        .substring(R, "banana", 4) ==> "na"
        .substring(R, pos(12), 4, 6) ==> "12"
        .substring("banana", R, 1, 3) ==> "an"
        .substring(R, "ab", 1, 5) ==> wrong_arguments
        .replace("a b c", " ", "", R) ==> "abc"
        .replace("10-20", "(\\d+)-(\\d+)", "$2x$1\\$", R) ==> "20x10$"
        .replace("abc", "b*", "-", R) ==> "-a--c-"
        .replace("a", "(", "", R) ==> wrong_arguments
        .replace("a", "a", "$1", R) ==> wrong_arguments
        .replace("a", a, "b", R) ==> wrong_arguments
        .lower_case("ÉA", R) ==> "éa"
        .upper_case(f(x), R) ==> "F(X)"
        .term2string(f("s", [1]), R) ==> "f(\"s\",[1])"
        .term2string(R, "g(2 * 3, [a])") ==> g(6,[a])
        .term2string(T, "p(X, X)") & T = p(1, R) ==> 1
        .term2string(R, "two words") ==> 'two words'
        .term2string(f(1), "f(2)") ==> no
        "#,
    );
}

#[test]
fn types() {
    check(
        "",
        r#"
        .type(x, R) ==> atom; literal; ground
        .type(ns::x, R) ==> atom; literal; ground
        .type(~x, R) ==> literal; structure; ground
        .type(f(_), R) ==> literal; structure
        .type([], R) ==> list; structure; ground
        .type(2 * 2, R) ==> number; ground
        .type("", R) ==> string; ground
        .type(X, R) ==> free
        .type({ a :- b }, rule) & .type({ a; b }, plan) ==> yes
        .atom(x) & .literal(x) & not .structure(x) & .list([a | _]) & .string("") & .number(1) ==> yes
        X = f(Y) & not .ground(X) & Y = 1 & .ground(X) ==> yes
        .internal_action(.print(1)) & not .internal_action(print(1)) ==> yes
        "#,
    );
}

#[test]
fn annotating_and_copying() {
    check(
        "",
        r#"
        .add_annot([p, [q[b]], 3], a, R) ==> [p[a],[q[a,b]],3]
        .add_nested_source(p(1)[k], bob, R) ==> p(1)[k,source(bob)]
        .add_nested_source(p[source(a), source(b)], c, R) ==> p[source(c)[source(a),source(b)]]
        .add_nested_source({ p :- q }, c, R) ==> { p[source(c)] :- q }
        .remove_source_annot([p[source(a), k], q[source(b)], 1], R) ==> [p[k],q,1]
        .remove_source_annot({ @l[source(a)] +!g <- b }, R) ==> { @l +!g <- b }
        Y = 2 & .copy_term(f(X, X, Y), f(1, A, B)) & not .ground(X) & R = [A, B] ==> [1,2]
        X = 1 & .rename_apart(f(X, X), f(2, R)) ==> 2
        "#,
    );
}

#[test]
fn numbers() {
    check(
        "",
        r#"
        R = [math.abs(-2), math.floor(-0.5), math.ceil(0.2), math.sqrt(9)] ==> [2,-1,1,3]
        R = [math.round(0.5), math.round(-0.5), math.round(0.49999999999999994)] ==> [1,0,0]
        R = [math.log(math.e), math.cos(math.pi), math.sin(0), math.tan(0)] ==> [1,-1,0,0]
        R = [math.asin(1) / math.pi, math.acos(1), math.atan(1) / math.pi] ==> [0.5,0,0.25]
        R = [math.min(2, 1), math.max(2, 1), math.min([4, x, 3]), math.max([-4, -3])] ==> [1,2,3,-3]
        R = [math.sum([1, x, 2]), math.average([1, 2]), math.mean([3]), math.average([])] ==> [3,1.5,3,NaN]
        R = [math.median([5, 1, 2]), math.median([4, 1]), math.std_dev([1, 3, 5])] ==> [2,2.5,2]
        R = math.median([1, x]) ==> wrong_arguments
        R = math.mean([]) ==> wrong_arguments
        R = math.abs(x) ==> wrong_arguments
        R = math.abs(1, 2) ==> wrong_arguments
        "#,
    );
}

#[test]
fn chance_and_time() {
    check(
        "",
        r#"
        R = .count(.random(X, 200) & X >= 0 & X < 1) ==> 200
        .setof(X, .random([a, b, c], X, 100), R) ==> [a,b,c]
        .eval(R, .random(X, 0) & X > 0.99) ==> true
        .random([], R) ==> no
        .random(0.5) ==> wrong_arguments
        .setof(math.floor(math.random(3)), .range(_, 1, 100), R) ==> [0,1,2]
        .setof(L, .range(_, 1, 100) & .shuffle([1, 2, 3], L), Ls) & .length(Ls, R) ==> 6
        .date(Y, M, D) & R = [Y, M, D] ==> [2028,2,29]
        .time(H, M, S, Ms) & .time(H, M, S) & R = [H, M, S, Ms] ==> [13,5,9,42]
        .nano_time(N) & R = math.round(N / 1e6) - system.time ==> 0
        "#,
    );
}
