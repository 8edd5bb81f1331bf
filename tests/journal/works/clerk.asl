total(0).

!open.

+!open <- .df_register(books); .at("now +40 ms", { +!remind }).

+!remind <- .print("the books are open").

+!book(Job, Spent) : total(Total) <- -+total(Total + Spent); .print(Job, " cost ", Spent).
