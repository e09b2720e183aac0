import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {filesUnder} from '../files/search-project.js';
import type {Loader} from '../playbook/context.js';
import type {Roster} from './roster.js';

const manual = /\.(?:md|rst)$/i;
const inventoryFolder = /(?:^|\/)(?:(?:group|host)_vars|inventor\w+|molecule|examples?|samples?)\//;
const inventoryFile = /(?:^|\/)(?:hosts|inventory)[^/]*$|\.(?:example|sample)$/;
const telling = new RegExp(
	[manual, inventoryFolder, inventoryFile].map(({source}) => source).join('|'),
);

/** A manual may name a variable in any way, but an inventory has to set it. */
const namesIn = (file: SourceFile) =>
	file.text.match(manual.test(file.name) ? /\w+/g : /\b\w+(?=["']?[ \t]*[:=])/g) ?? [];

/**
 * Made-up hosts lack whatever a real inventory gives. These are the names that it may give, going
 * by the project's manuals and its other inventories.
 */
export function expectedVariables(
	{reader: {disk}, folders, codeFolders}: Loader,
	roster: Roster,
): ReadonlySet<string> {
	// What these hosts' own groups are given has been read, and was not meant for the host that
	// failed.
	function isOfOwnGroup(file: SourceFile): boolean {
		const [, folder, group] = /^(.*)[/\\]group_vars[/\\]([^/\\.]+)/.exec(file.path) ?? [];
		const isOwn = (each: string) => disk.realPath(each) === path.normalize(folder!);
		return (
			group !== undefined &&
			roster.tree.groups.has(group) &&
			[...codeFolders].some(each => isOwn(each))
		);
	}

	const outermost = folders.toSorted((first, second) => first.length - second.length)[0]!;
	const files = filesUnder(outermost, telling, disk).filter(file => !isOfOwnGroup(file));
	return new Set(files.flatMap(file => namesIn(file)));
}
