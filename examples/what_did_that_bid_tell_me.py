"""What did that bid tell me? The plain odds say that it is a lie, but bids are evidence."""

import liarsolve as ls

HAND, BID = "2 3", "2x5"

advice = ls.advise("chuiniu", "2v2", hand=HAND, history=[BID])
call, opener = advice["call"], advice.beliefs[0]
print(f"Holding {HAND}, {BID} is true {float(call.odds):.0%} of the time against fresh dice,")
print(f"but {call.odds_given_bids:.0%} of the time against a player who opens with it.")
for hand in list(opener)[:3]:
    print(f"The opener holds {hand} with chance {opener[hand]:.0%}.")
for row in advice[:2]:
    print(f"Say {row.action} {row.frequency:.0%} of the time; it is worth {row.value:+.2f}.")
print(advice.note)
