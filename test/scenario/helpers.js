import {machine, scenarioNamed} from '../helpers/machine.js';
import {formatNotice} from '../../source/explain/notice.js';
import {capture} from '../../source/commands/capture.js';
import {loadScenario} from '../../source/scenario/load.js';
import {openScenario} from '../../source/session/lesson/open.js';
import {fatalRollout} from '../helpers/screen.js';
import {captionText} from '../../source/session/lesson/narration.js';

/** The start of a scenario on the six hosts of `fatalRollout`. */
export const head = 'rollscope: 1\nplaybook: site.yml\ninventory: hosts.ini\n';

export const bundled = name => scenarioNamed(name);

/** A scenario whose files lie beside it. */
export function scenarioOf(text, files = fatalRollout) {
	return loadScenario(
		{
			name: 'own.yml',
			path: '/project/own.yml',
			text: `${text}\nfiles: ${JSON.stringify(files)}\n`,
		},
		machine,
	);
}

/** What opening a scenario complains of. */
export function complaintOf(text) {
	try {
		openScenario(scenarioOf(text));
		return undefined;
	} catch (error) {
		return formatNotice(error).join('\n');
	}
}

export async function reportOf(args, folder = '/nowhere') {
	const {stdout} = await capture(['run', ...args, '--json'], {folder});
	return JSON.parse(stdout);
}

/** The paragraphs of a session's caption, as plain words. */
export const captionOf = ({guide}) => guide.paragraphs.map(paragraph => captionText([paragraph]));
