// npm runs this after `npm ci`, before `npm pack`, and in a clone of its own when it installs from a git URL.
import {execSync} from 'node:child_process';
import {existsSync, mkdirSync, realpathSync, unlinkSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';

/**
To prepare a git URL, npm runs `npm install` in its clone, and that inherits `--global`. So it installs no dependencies,
and puts a link to the clone where the package is about to be unpacked. Left alone, the install ends well with a dangling link.
The link also displaces any dependencies that were unpacked there already, which is why package.json has `bundleDependencies`.
*/
function mendGlobalInstall() {
	execSync('npm ci --global=false --location=project --include=dev --ignore-scripts', {
		stdio: 'inherit',
	});
	const place = path.join(execSync('npm root --global', {encoding: 'utf8'}).trim(), 'rollscope');
	const isNpmsClone = '_PACOTE_NO_PREPARE_' in process.env;
	if (isNpmsClone && existsSync(place) && realpathSync(place) === realpathSync('.')) {
		unlinkSync(place);
		mkdirSync(place);
	}
}

if (!existsSync('node_modules/esbuild')) {
	mendGlobalInstall();
}

await import('./bundle.js');
