import path from 'node:path';
import {pathToFileURL} from 'node:url';
import type {Location, Run} from 'sarif';
import {lineAt, type Position} from '../../base/position.js';
import {Disk} from '../../project/files/cached-files.js';
import {checkoutAround} from '../../project/files/project-folders.js';
import type {CommandContext} from '../context.js';

/** Places as GitHub wants them: from the checkout's root, with symbolic links followed. */
export class SarifLocations {
	private readonly disk: Disk;
	private readonly root: string;

	/** Outside any checkout, paths start from the working folder. */
	constructor(context: CommandContext, playbook = '.') {
		this.disk = new Disk(context);
		const starts = [this.disk.resolve(playbook), this.disk.folder];
		const [checkout] = starts.flatMap(start => checkoutAround(start, this.disk) ?? []);
		this.root = this.disk.realPath(checkout ?? this.disk.folder);
	}

	get bases(): Run['originalUriBaseIds'] {
		return {SRCROOT: {uri: pathToFileURL(path.join(this.root, path.sep)).href}};
	}

	/** An alert can stand only in a file of the repository, and not in a role installed elsewhere. */
	isInside({file}: Position): boolean {
		return this.partsOf(file.path)[0] !== '..';
	}

	of(at: Position): Location {
		const parts = this.partsOf(at.file.path).map(part => encodeURIComponent(part));
		const uri = parts.join('/') || '.';
		const text = lineAt(at);
		const region = {
			startLine: at.line,
			startColumn: Math.max(0, text.search(/\S/)) + 1,
			endLine: at.line,
			endColumn: text.trimEnd().length + 1,
		};
		return {physicalLocation: {artifactLocation: {uri, uriBaseId: 'SRCROOT'}, region}};
	}

	/** The top of a file that could not be read. */
	ofFile(name: string): Location {
		return this.of({file: {name, path: this.disk.resolve(name), text: ''}, line: 1, column: 1});
	}

	private partsOf(location: string): string[] {
		return path.relative(this.root, this.disk.realPath(location)).split(path.sep);
	}
}
