"""Every size past which liarsolve refuses a job. A test holds docs/limits.md to these."""

# The referee and the odds
MAX_SIDES = 20
MAX_PLAYERS = 100
MAX_DICE = 1000
MAX_LIVES = 100
MAX_ENS_STEPS = 6_000_000_000  # as probability/ens.py estimates them: a minute or two
MAX_ENS_TERMS = 4_000_000  # at a few hundred bytes each
MAX_SOME_FACE_STEPS = 20_000_000  # seconds at most, since the command offers it unasked
MAX_ASSUMED_HANDS = 50_000  # of the bidder's cup: up to 19 ordinary dice

# Solving
MAX_SEATS = 6
MAX_HANDS = 462  # six ordinary dice
MAX_CUP = 100  # kernels keep what a hand adds to a count in a byte
MAX_BIDS = 400
MAX_TABLE = 150_000_000  # entries, in the solver's table for ens
MAX_POSITIONS = 6**6  # six seats with six dice each

# Analysis and reports
MAX_ADVICE_SEATS = 10
MAX_EXACT_DEALS = 126  # two ordinary dice against one
MAX_EXACT_BIDS = 48
MAX_OPENSPIEL_DECISIONS = 300_000  # a decision is a hand at a history
MAX_PANEL_ROUNDS = 10_000_000  # against each model player
MAX_TABLE_ROWS = 3_000_000
MAX_SPREADSHEET_ROWS = 1_048_576  # of a CSV file that we write: all that Excel opens
MAX_TABLE_HISTORIES = 100_000  # looked at, whether or not they are listed

# Files that we read
MAX_RULES_BYTES = 65_536
MAX_CSV_BYTES = 400_000_000  # room for an export of MAX_TABLE_ROWS
MAX_HEADER_BYTES = 524_288  # of a solution file or a match record
MAX_INFLATION = 20  # a solution file's arrays, as a multiple of its own size
FREE_INFLATION_BYTES = 16_000_000  # the arrays that even the smallest may hold
