// npm runs this after `npm ci`, before `npm pack`, and in its own clone when it installs from a git URL.
import {execSync} from 'node:child_process';
import {existsSync} from 'node:fs';

// For a global install from git, npm leaves that clone without the dependencies that bundling needs.
if (!existsSync('node_modules/esbuild')) {
	execSync('npm ci --global=false --location=project --include=dev --ignore-scripts', {stdio: 'inherit'});
}

await import('./bundle.js');
