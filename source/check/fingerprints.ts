import {hexDigest, path} from '../base/platform.js';
import {lineAt, type Position} from '../base/position.js';
import {writtenText} from '../project/tasks/as-written.js';
import type {Project} from '../project/project.js';
import type {Finding} from './finding.js';

/** Gives findings ids by what their lines say, so that an id outlasts edits elsewhere in a file. */
export class Fingerprints {
	private readonly seen = new Map<string, number>();

	constructor(private readonly project: Project) {}

	/** Users store these ids, so what goes into one must never change. */
	next({kind, reason, subject, at, lines}: Omit<Finding, 'id'>): string {
		const place = (at ?? subject) ? this.describe(lines[0]!.at) : [];
		const key = JSON.stringify([kind, ...[subject, reason].filter(Boolean), ...place]);
		const twins = this.seen.get(key) ?? 0;
		this.seen.set(key, twins + 1);
		return hexDigest('sha256', `${key}${twins}`).slice(0, 12);
	}

	/** The file, the play that the line stands in, and the line's name or else its keyword. */
	private describe(at: Position): string[] {
		const {plays, sources} = this.project;
		const home = path.dirname(path.resolve(sources.folder, sources.playbooks[0]!));
		const play = plays.findLast(
			play => play.at.file.path === at.file.path && play.at.line <= at.line,
		);
		const text = lineAt(at).trim().replace(/^- +/, '');
		return [
			path.relative(home, at.file.path).replaceAll(path.sep, '/'),
			play ? writtenText(play.name ?? play.hosts.value) : '',
			text.startsWith('name:') ? text : text.split(':')[0]!,
		];
	}
}
