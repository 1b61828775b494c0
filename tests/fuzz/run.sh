#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh SECONDS [TARGET...]
# Builds the text parsers with libFuzzer, ASan and UBSan, and runs each target in turn. Needs clang and its runtime.
# The corpus and any failing input stay in build-fuzz/.
set -euo pipefail
seconds=${1:?give the seconds for each target}
shift
[ $# -gt 0 ] || set -- tables matrix_market
cd "$(dirname "$0")/../.."
out=build-fuzz
mkdir -p $out/{tables,matrix_market}.corpus

compile() {
    ${CXX:-clang++} -std=c++20 -O1 -gline-tables-only -Isrc -I. \
        -D_GLIBCXX_ASSERTIONS -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
        -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all "$@"
}

# One translation unit compiles fastest.
printf '#include "reseed/%s.cpp"\n' \
    core/{buffer,files,labels,machine,matrix,parallel,progress,table,words} \
    io/{annotations,array,checked_matrix,counts,features,fields,gzip,limits,matrix_folder,matrix_market,names} \
    io/{sparse_rows,stored_graph,stored_matrix,table_layout,table_reader,table_writer,text_file,text_matrix} \
    >$out/parsers.cpp
if [ ! -f $out/parsers.o ] || [ -n "$(find src/reseed/{core,io} -newer $out/parsers.o)" ]; then
    compile -c $out/parsers.cpp -o $out/parsers.o
fi

seed() { printf '%b' "$3" >"$out/$1.corpus/seed-$2"; }
seed tables matrix 'm## note\ngene,AAACCTG-1,AAACGGG-1\nACTB,0,2\n"B|pAbO",1.5,0\nACTB,3,1e2\n'
seed tables short 'r"c1" "c2"\r\n"a" 1 0\r\n"b" 0 2\r\n'
seed tables long 'mgene\tcell\tcount\nA\tc1\t3\nB\tc2\t1\n'
seed tables table 't\xef\xbb\xbfMy cells;;\n\ncell;type;note\nc1;"a ""b""\nc";=1\nc2;NA;\n'
seed tables labels 'l,cell,a,b\n1,c1,0,T cell\n2,c2,NA,007\n'
seed tables embedding 'ecell;x;y\nc1;1,5;-2\nc2;0;1e-3\n'
seed tables genes 'g"","x"\n"1","ACTB"\n"2","CD3E"\n'
seed tables written 'wi\tn\tf\tc\n1\t0.5\ttrue\ta\n\t\t\t\n'
{ printf l; printf 'cell\ta\nc1\t1\n' | gzip; } >$out/tables.corpus/seed-gzip
banner='%%MatrixMarket matrix coordinate'
seed matrix_market folder "$banner"' integer general\n%\n3 2 3\n1 1 4\n3 1 1\n2 2 7\n~c1\nc2\n~i\tA\tGene Expression\nj\tA\tGene Expression\nk\tB\tPeaks\n'
seed matrix_market turned "$banner"' real general\n2 3 3\n2 1 0.5\n1 3 1e1\n1 3 2\n~barcode\nc1\nc2\n~A\nB\nC\n'
seed matrix_market graph "$banner"' real symmetric\n3 3 2\n2 1 0.5\n3 3 1\n'
seed matrix_market pattern "$banner"' pattern general\n2 2 2\n1 2\n2 1\n'

[ ! -w /dev/shm ] || export TMPDIR=/dev/shm # Each input is written to a file.
for target in "$@"; do
    compile "tests/fuzz/$target.cpp" $out/parsers.o -lfmt -ltbb -ldeflate -lisal -o "$out/$target"
    "$out/$target" -max_total_time="$seconds" -max_len=2048 -timeout=30 -rss_limit_mb=2048 \
        -artifact_prefix="$out/$target-" "$out/$target.corpus"
done
