# Turns each message of a .proto file, as `buf format` lays it out, into an enum of its field numbers:
# `uint32 prayer_points = 8;` in `message Self` becomes SELF_PRAYER_POINTS in `enum self_field`.
BEGIN { print "#pragma once" }

/^message [A-Za-z0-9]+ [{]$/ {
    message = $2
    gsub(/[A-Z]/, "_&", message)
    message = substr(message, 2)
    print "enum " tolower(message) "_field {"
}

message && /^ +[A-Za-z].* = [0-9]+;$/ { print "    " toupper(message "_" $(NF - 2)) " = " ($NF + 0) "," }

message && /^[}]/ {
    print "};"
    message = ""
}
