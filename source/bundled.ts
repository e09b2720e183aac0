import {fileURLToPath} from 'node:url';

/** The package's scenarios/. This file lies beside it both as source and once bundled into dist/. */
export const bundledFolder = fileURLToPath(new URL('../scenarios', import.meta.url));

/** The parts of a page, as the build leaves them. */
export const pageFolder = fileURLToPath(new URL('../dist/page', import.meta.url));
