import {fileURLToPath} from 'node:url';

/** The package's scenarios/. This file lies beside it both as source and once bundled into dist/. */
export const bundledFolder = fileURLToPath(new URL('../scenarios', import.meta.url));
