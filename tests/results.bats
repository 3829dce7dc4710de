# Reading stored runs: compare and plot.
# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

STORED=$ROOT/tests/stored/format-1 LATEST=$ROOT/tests/stored/format-2

# table FILE ROW...: rows of variant,status,time_s,time_lo_s,time_hi_s on a GPU.
table() {
    echo kernel,size,target,variant,status,time_s,time_lo_s,time_hi_s >"$1"
    printf 'k,1000,sm_90,%s\n' "${@:2}" >>"$1"
}

@test "compare gives each verdict, and fails only past the threshold" {
    steady=0.01,0.00999,0.01001
    table old.csv {quick,slow,level,noisy,gone}",ok,$steady"
    table new.csv quick,ok,0.008,0.00799,0.00801 slow,ok,0.0105,0.01049,0.01051 \
        level,ok,0.0101,0.01009,0.01011 noisy,ok,0.011,0.008,0.014 "added,ok,$steady"
    run -1 "$OFFBENCH" compare old.csv new.csv
    [[ $output =~ quick.*0\.800.*faster.*slow.*1\.050.*slower:\ REGRESSION.*level.*same.*noisy.*cannot\ tell ]]
    says $'Only in the old run:\n  k gone 1000'
    says $'Only in the new run:\n  k added 1000'
    run -0 verb compare OLD="$PWD/old.csv" NEW="$PWD/new.csv" THRESHOLD=10
    says "1 faster, 0 slower, 2 same, 1 cannot tell. 0 regressions."
    says "covers 4 of the old run's 5 rows"
}

@test "rows with no measured spread get none invented" {
    mlr --csv cut -f kernel,variant,size,status,time_s "$STORED/results.csv" >old.csv
    mlr --csv put '$status == "ok" {$time_s *= 1.35}' old.csv >new.csv
    run -1 "$OFFBENCH" compare old.csv new.csv
    says "0 faster, 0 slower, 0 same"
    says "median ratio is 1.350"
    run -1 "$OFFBENCH" compare old.csv new.csv --noise 5
    says "0 faster, $(cells size '$status == "ok"' old.csv | wc -l) slower"
    run -0 "$OFFBENCH" compare old.csv old.csv
}

@test "comparing nothing fails, and so do lost rows and rows that became too slow" {
    mlr --csv put '$status = "skipped"; $note = "needs a GPU"; $skip = "not-possible"' "$STORED/results.csv" >new.csv
    run -1 "$OFFBENCH" compare "$STORED" new.csv
    says "no time was compared"
    cp -r "$STORED" few && mlr -I --csv head -n 3 few/results.csv
    run -1 "$OFFBENCH" compare "$STORED" few
    says "lacks most of the old one's rows"
    sed -i 's/^command .*/& --variant=cublas/' few/run.txt
    run -0 "$OFFBENCH" compare "$STORED" few
    cp -r "$LATEST" cut && mlr -I --csv filter 'NR > 1' cut/results.csv
    run -1 "$OFFBENCH" compare "$LATEST" cut
    says "rows that it measured"
    mlr --csv put 'NR == 1 {$status = "skipped"; $note = "too slow: it ran out of time"}' "$STORED/results.csv" >new.csv
    run -1 "$OFFBENCH" compare "$STORED" new.csv
    says "ok, now skipped: REGRESSION"
}

@test "a row that stops being ok is a regression, and a changed set-up is named" {
    cp -r "$LATEST" new
    mlr -I --csv put 'NR == 2 {$status = "wrong"} $compiler = "clang 99"; $device_id = "GPU-2"; $source_id = "x"' new/results.csv
    echo 'environment OMP_NUM_TEAMS=3' >>new/run.txt
    run -1 "$OFFBENCH" compare "$LATEST" new
    for words in "ok, now wrong: REGRESSION" "new: clang 99" "new: OMP_NUM_TEAMS=3" "new: GPU-2" "source of "; do
        says "$words"
    done
}

@test "runs with no row in common do not pass" {
    table old.csv a,ok,1,1,1
    table new.csv b,ok,1,1,1
    run -2 "$OFFBENCH" compare old.csv new.csv
}

@test "a file that went through a spreadsheet gives the same result" {
    cp "$STORED/results.csv" clean.csv
    expected=$("$OFFBENCH" compare clean.csv clean.csv)
    { printf '\xef\xbb\xbf' && cat clean.csv; } >mark.csv
    tr -d '\r' <clean.csv >unix.csv
    tr -d '\n' <clean.csv >mac.csv
    mlr --csv --ofs ';' put 'for (k, v in $*) { if (is_float(v)) {$[k] = sub(string(v), "\.", ",")} }' unix.csv >german.csv
    mlr --csv --ofs tab put '$remark = "x"' 'then' sort-within-records unix.csv >sorted.csv
    sed '1s/.*/\U&/; s/,ok,/,OK,/' unix.csv >upper.csv
    { echo 'My results,,' && echo && sed 'G; 3s/$/,,,,/' unix.csv; } >title.csv
    grep -q ';0,0' german.csv
    for file in mark unix mac german sorted upper title; do
        run -0 "$OFFBENCH" compare clean.csv $file.csv
        is "$output" "$expected"
    done
}

@test "a damaged file gives its line and the cause" {
    refused() {
        run -2 "$OFFBENCH" compare bad.csv "$STORED"
        says "$1"
    }
    : >bad.csv && refused "the file is empty"
    head -n 1 "$STORED/results.csv" >bad.csv && refused "no rows"
    { head -n 2 "$STORED/results.csv" && printf 'matmul,x,5,ok'; } >bad.csv && refused "line 3: only 4"
    { head -n 2 "$STORED/results.csv" && printf 'matmul,x,5,ok,"cut'; } >bad.csv && refused "line 3: a quoted cell"
    sed 1s/time_s/seconds/ "$STORED/results.csv" >bad.csv && refused "no column 'time_s'"
    iconv -t UTF-16 "$STORED/results.csv" >bad.csv && refused "UTF-16"
    table bad.csv a,ok,1,1,1 a,ok,1,1,1 && refused "line 3: a second row"
    table bad.csv a,ok,fast,1,1 && refused "line 2: time_s is 'fast'"
    table bad.csv a,ok,0.00,, && refused "decimals lost"
    table bad.csv a,ok,0.5,, 'b,ok,"1,234",,' && refused "decimal mark"
    table bad.csv a,ok,1,1,1 && sed -i s/1000/1.000/ bad.csv && refused "size is '1.000'"
    table bad.csv a,ok,1,1,1 && sed -i s/1000/2.68E+08/ bad.csv && refused "all its digits"
}

@test "a stored run of each format opens whole, and a later format is refused" {
    for stored in "$ROOT"/tests/stored/format-*; do
        rm -rf run && cp -r "$stored" run
        run -0 "$OFFBENCH" compare run "$stored" --noise 0 --threshold 1000
        says "0 faster, 0 slower, $(cells size '$status == "ok"' | wc -l) same"
        run -0 "$OFFBENCH" plot --results run
        grep -q 'Best directive: .* at size' run/report.html
        [[ $stored != "$STORED" ]] || grep -q 'than the plain directive, combined' run/report.html
    done
    run -0 "$OFFBENCH" compare "$STORED" "$STORED"
    says "no spread between rounds"
    sed -i 's/^format .*/format 3/' run/run.txt
    run -2 "$OFFBENCH" plot --results run
    says "later offbench"
}

@test "a file of five columns gets its tiers and forms from the tables" {
    mkdir run
    printf '%s\n' kernel,variant,size,status,time_s matmul,tensor,9,ok,1 matmul,nested,9,ok,2 \
        gemv,row-nested,9,ok,1 gemv,col-nested,9,ok,2 mine,quick,9,ok,1 >run/results.csv
    run -0 "$OFFBENCH" plot --results run
    is "$(grep -o 'Best directive: [a-z-]*' run/report.html | cut -d' ' -f3 | xargs)" "nested row-nested col-nested"
    grep -q 'Best with extensions: tensor' run/report.html
}

@test "plot draws every figure from the CSV alone, with no compiler" {
    mkdir run && cp "$STORED/results.csv" run
    PATH=$(path_without 'clang*' make) run -0 "$OFFBENCH" plot --results run
    for figure in ranking size num-teams thread-limit time roofline; do
        grep -q '</svg>' "run/plots/matmul-$figure.svg"
        is "$(head -c 4 "run/plots/matmul-$figure.png" | tail -c 3)" PNG
    done
    is "$(grep -c 'src="data:image/svg+xml' run/report.html)" 6
    [[ $(grep -m 1 '<pre>' run/report.html) == "<pre>#pragma omp target teams"* ]]
}

@test "text from a CSV stays text in gnuplot and in the page" {
    mkdir run
    export NASTY="'\"; system('touch made') \`touch made\` <script>%s%n&\\"
    mlr --csv put '$kernel = "../".ENV["NASTY"]; $variant .= "\n".ENV["NASTY"]; $note = ENV["NASTY"];
        $directive .= ENV["NASTY"]; $hardware = ENV["NASTY"]; $why = ENV["NASTY"]' \
        "$STORED/results.csv" >run/results.csv
    run -0 "$OFFBENCH" plot --results run
    is "$(find . -name made)" ""
    run -1 grep -r '<script' run/report.html run/plots
    grep -q '&lt;script&gt;%s%n&amp;' run/report.html
}

@test "rows from different hardware are ranked apart" {
    mkdir run
    mlr --csv put '$variant =~ "^teams" {$hardware = "Other card"}' "$STORED/results.csv" >run/results.csv
    run -0 "$OFFBENCH" plot --results run
    is "$(grep -c 'ranks ranked' run/report.html)" 2
}

@test "the advice is the simplest tied directive that suits a GPU, and a gain goes to what made it" {
    {
        echo kernel,variant,size,status,time_s,time_lo_s,time_hi_s,rounds,tier,role,target,switches,directive
        while IFS=: read -r variant size seconds role switches directive; do
            echo "k,$variant,$size,ok,$seconds,$seconds,$seconds,3,directive,$role,cpu,$switches,target $directive"
        done <<'END'
one-team:9:1.00::FUSED:parallel for
fused:9:1.08::FUSED:teams distribute parallel for
capped:9:1.01::FUSED:teams distribute parallel for num_teams(2)
combined:9:2.16:plain::teams distribute parallel for
small:3:0.01:::teams distribute
END
        echo k,unsteady,9,ok,2.5,0.5,12.5,3,directive,,cpu,FUSED,'target teams distribute parallel for collapse(2)'
    } >rows.csv
    run -0 "$OFFBENCH" plot --results rows.csv
    output=$(<report.html)
    says "Best directive: fused (with FUSED)"
    says "FUSED gives 2.00 of that, and the directive 1.00"
    says "Here one-team is 8% faster"
    [[ $output == *"did not reach that size"*"<td></td><td>small</td><td>3</td>"* ]]
}

@test "the report says that its rankings are a CPU's, though the first kernel has none" {
    printf '%s\n' kernel,variant,size,status,time_s,target a,combined,9,wrong,,cpu b,combined,9,ok,1,cpu >rows.csv
    run -0 "$OFFBENCH" plot --results rows.csv
    grep -q 'These rankings are this CPU' report.html
}
