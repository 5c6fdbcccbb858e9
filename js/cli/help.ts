import { FORMATS } from "../files/index.js";

const formats = FORMATS.join(", ").replace(/(.{1,76})(?: |$)/g, "  $1\n");

export const HELP = `Look into the files that TensorFlow keeps tensors in.

Usage:
  tensorproto FILE [NAME]              show a lone or named tensor, or list several
  tensorproto ls FILE                  list names, dtypes, shapes, sizes, signatures
  tensorproto show FILE [NAME]         print values and statistics
  tensorproto convert FILE [NAME] OUT  write one tensor in another format
  tensorproto diff A B [NAME]          compare the tensors of two files
  tensorproto view [FILE]              open the inspector in a browser

FILE is a file, a SavedModel or checkpoint folder, a checkpoint prefix, or - for
standard input. OUT is a file, or - for standard output.

Options:
  --json             print JSON (ls, show, diff)
  --format FORMAT    read FILE as this, whatever it looks like
  --slice SPEC       only this part (show, convert, diff): start,length or - for
                     each axis, joined by colons. 0,10:- is the first ten rows
  --full             print every value, not only the edges (show)
  -h, --help         print this help
  -v, --version      print the version

Choosing among tensors that share a name, as ls prints them:
  --source KIND  --record N  --step N  --index N
  --meta-graph N  --signature NAME  --function NAME ("" for the main graph)

convert:
  --to TYPE          pb (TensorProto), npy, json, text or csv. By default OUT's
                     extension decides
  -o, --output OUT   another way to give OUT. With --to alone it is -
  --storage KIND     auto, content, fields or compact, for pb, json and text
  --dtype DTYPE      cast the values first, as tf.cast does

diff:
  --rtol X, --atol X  values match if |a - b| <= atol + rtol * |b|. Default 0

view:
  --port N           the port to listen on
  --no-open          only print the address

Formats:
${formats}
Exit status: 0 for success, 1 for a bad file, 2 for bad arguments.
diff gives 0 for the same, 1 for different, 2 for any trouble.`;
