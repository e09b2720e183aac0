import {path as platformPath} from '../../base/platform.js';
import {allowText} from '../budget.js';
import {type Datum, fail, isItems, tuple} from '../datum.js';
import {currentFrame} from '../render-state.js';
import {glob} from '../lookups/files.js';
import {strip} from '../python/strings.js';
import {expectList, asString} from '../python/types.js';
import {type Builtins, aliases, define, unknowable} from '../signature.js';
import {Unknown} from '../values.js';

const onPath = (run: (path: string, ...values: Datum[]) => Datum, signature = '') =>
	define(signature, (path: Datum, ...values: Datum[]) => run(asString(path), ...values));

/** A path's folder and name, cut as Python cuts them: a last slash leaves an empty name. */
function cut(path: string, slashes: string): [string, string] {
	const start = Math.max(...[...slashes].map(slash => path.lastIndexOf(slash))) + 1;
	const folder = path.slice(0, start);
	return [strip(folder, slashes, 'right') || folder, path.slice(start)];
}

function splitDrive(path: string): [string, string] {
	const drive = /^(?:.:|[\\/]{2}[^\\/]+[\\/][^\\/]*)/.exec(path)?.[0] ?? '';
	return [drive, path.slice(drive.length)];
}

function splitExtension(path: string): Datum {
	const name = strip(cut(path, '/')[1], '.', 'left');
	const extension = name.includes('.') ? name.slice(name.lastIndexOf('.')) : '';
	return tuple([path.slice(0, path.length - extension.length), extension]);
}

function join(value: Datum): string {
	let joined = '';
	for (const part of (isItems(value) ? value : [value]).map(item => asString(item))) {
		joined =
			part.startsWith('/') || joined === ''
				? part
				: joined + (joined.endsWith('/') ? '' : '/') + part;
		allowText(joined.length);
	}

	return joined;
}

function commonPath(value: Datum): string {
	const paths = expectList(value).map(path => asString(path));
	const roots = new Set(paths.map(path => (path.startsWith('/') ? '/' : '')));
	const [first = [], ...others] = paths.map(path =>
		path.split('/').filter(part => part !== '' && part !== '.'),
	);
	const end = first.findIndex((part, index) => others.some(other => other[index] !== part));
	return roots.size === 1
		? [...roots][0]! + first.slice(0, end === -1 ? undefined : end).join('/')
		: fail('commonpath needs paths that are all absolute or all relative');
}

const normalize = (path: string) => platformPath.posix.normalize(path).replace(/(?<=.)\/$/, '');
const onController = (path: string) => new Unknown('filter', `where ${path} is on the controller`);

function relative(path: string, start: Datum = '.'): Datum {
	const from = asString(start);
	return path.startsWith('/') === from.startsWith('/') && !from.startsWith('..')
		? platformPath.posix.relative(`/-/${from}`, `/-/${path}`) || '.'
		: onController(path);
}

export const pathFilters: Builtins = {
	dirname: onPath(path => cut(path, '/')[0]),
	basename: onPath(path => cut(path, '/')[1]),
	win_dirname: onPath(path => splitDrive(path)[0] + cut(splitDrive(path)[1], String.raw`\/`)[0]),
	win_basename: onPath(path => cut(splitDrive(path)[1], String.raw`\/`)[1]),
	win_splitdrive: onPath(path => tuple(splitDrive(path))),
	splitext: onPath(splitExtension),
	normpath: onPath(normalize),
	relpath: onPath(relative, 'start?'),
	realpath: onPath(path => (path.startsWith('/') ? normalize(path) : onController(path))),
	expanduser: onPath(path => (path.startsWith('~') ? onController(path) : path)),
	expandvars: onPath(path => (path.includes('$') ? onController(path) : path)),
	fileglob: onPath(glob),
	path_join: define('', join),
	commonpath: define('', commonPath),
};

/** Only the project's own files can be seen. */
function exists(path: string): boolean | Unknown {
	const found = currentFrame().scope.surroundings.findFile(path, '');
	return found instanceof Unknown ? found : found !== undefined;
}

function isFile(path: string): boolean | Unknown {
	const found = exists(path);
	return found === true ? glob(path.replaceAll(/[*?[]/g, '[$&]')).length > 0 : found;
}

export const pathTests: Builtins = {
	...aliases(
		'abs is_abs',
		onPath(path => path.startsWith('/')),
	),
	...aliases('exists link_exists', onPath(exists)),
	...aliases('file is_file', onPath(isFile)),
	...aliases(
		'directory is_dir',
		onPath(path => (exists(path) === true ? !isFile(path) : exists(path))),
	),
	...unknowable('link is_link mount is_mount same_file is_same_file vaulted_file'),
	vault_encrypted: define(
		'',
		(value: Datum) => value instanceof Unknown && value.cause === 'vault',
		'nothing',
	),
};
