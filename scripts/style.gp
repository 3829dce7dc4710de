# What every figure shares. offbench appends the figures, each of which starts from `defaults`.
set encoding utf8

defaults = "set border 3 linecolor rgb '#555555' back;" \
    . "set tics nomirror out scale 0.6 textcolor rgb '#222222';" \
    . "set grid xtics ytics back linetype 1 linecolor rgb '#e6e6e6';" \
    . "set key outside right top Left reverse samplen 2 spacing 1.2;" \
    . "set errorbars 0.8"

# noenhanced keeps _ ^ and & in users' names as they are. The PNG has twice the pixels, for slides.
svg(w, h) = sprintf("set terminal svg size %d,%d dynamic noenhanced" \
    . " font 'Arial,13' background '#ffffff'; set pointsize 0.8", w, h)
png(w, h) = sprintf("set terminal pngcairo size %d,%d noenhanced" \
    . " font 'Arial,9' fontscale 2 linewidth 2 pointscale 2 background '#ffffff';" \
    . " set pointsize 1.1", 2 * w, 2 * h)
