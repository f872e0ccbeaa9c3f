# The load tests of matches. Each fails on a late tick, a match that is not stored once, or a wrong replay.
.PHONY: load-realtime load-lockstep
load-realtime: $(PROGRAMS) ## Play 2,500 real-time matches at once for 10 minutes (ARGS="--seconds 60")
	$(QUIET)$(LOAD_PYTHON) tests/load/matches.py --matches 2500 --clock realtime $(ARGS)

load-lockstep: $(PROGRAMS) ## Play 100,000 lockstep matches an hour over HTTP, beside 1,000 players (ARGS="--per-hour 0")
	$(QUIET)$(LOAD_PYTHON) tests/load/matches.py --matches 64 --transport http --per-hour 105000 \
		--at-least 100000 --players 1000 $(ARGS)
