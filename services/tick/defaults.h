/* The defaults of the service's settings, which the core's other drivers share. */
#pragma once

#define DEFAULT_TICK_MS 600
#define DEFAULT_LEASE_MS 3000
#define DEFAULT_MAX_PLAYERS 20000
#define DEFAULT_MAX_SPECTATORS 5000
#define DEFAULT_MAX_FIGHTS 4000
#define DEFAULT_UNCOMMITTED_TICKS 100
#define DEFAULT_COMMANDS_PER_TICK 24
#define DEFAULT_VIEW_TILES 15
#define DEFAULT_ZONE_CROWD 16
#define DEFAULT_LINK_GRACE_MS 5000
#define DEFAULT_PRESENCE_MS 60000

/* A default as it would be typed. */
#define AS_TEXT(number) TEXT_OF_TOKEN(number)
#define TEXT_OF_TOKEN(token) #token
