import {InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {Disk} from '../../project/files/cached-files.js';
import type {ProjectFile, Setup} from '../../setup/setup.js';
import {applyChanges} from '../setup-changes.js';
import {Document} from '../document.js';
import {inScenario} from '../place-errors.js';
import {validateAs} from '../validate.js';
import {mover, withPathsMoved} from './paths.js';
import {projectFileSchema, projectFileVersion, type ProjectFileData} from './schema.js';

const format = {schema: projectFileSchema, noun: 'project file', version: projectFileVersion};

function readAccepted(
	document: Document,
	written: ProjectFileData['accepted'],
	locate: (name: string) => string,
): ProjectFile['accepted'] {
	if (written === undefined || typeof written === 'string') {
		return written === undefined ? undefined : {path: locate(written)};
	}

	const entries = Array.isArray(written) ? written : Object.keys(written);
	const ids = entries.map((entry, index) => {
		const id = /^[\da-f]{12}(?=\s|$)/.exec(String(entry))?.[0];
		if (id === undefined) {
			throw new InputError(`"${entry}" is not the id of a finding.`, {
				at: document.placeOfKey(['accepted', Array.isArray(written) ? index : entry]),
				hint: 'An id is the 12 characters beside "id" in the report of check.',
			});
		}

		return id;
	});
	return {ids};
}

/** A setup with what a project file says, its paths counted from the setup's own folder. */
export function withProjectFile(setup: Setup, file: SourceFile, root: string): Setup {
	const document = new Document(file);
	const data = validateAs(document, format);
	const disk = new Disk(setup.sources);
	const own = new Disk({...setup.sources, folder: path.dirname(file.path), files: {}});
	const written = applyChanges(setup, data, document, []);
	const isFile = (name: string) => own.kindOf(own.resolve(name)) === 'file';
	const move = mover(own, disk, root);
	const moved = inScenario(file, () => withPathsMoved(written, move, isFile));
	const given = {...moved, sources: {...moved.sources, isInventoryImplicit: true}};
	const locate = (name: string) => disk.resolve(inScenario(file, () => move(name, 'content')));
	return {
		...given,
		projectFile: {file, given, accepted: readAccepted(document, data.accepted, locate)},
	};
}
