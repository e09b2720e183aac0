// All that the layers below the command line need of Node. Another platform replaces this file.
export {default as path} from 'node:path';
export {isDeepStrictEqual} from 'node:util';
