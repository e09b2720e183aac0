import {exitCodes} from '../../base/input-error.js';
import {printable} from '../../base/printable.js';
import {judgeRepair, setupInFolder} from '../../scenario/course/repair.js';
import type {Scenario} from '../../scenario/scenario.js';
import {captionText, type Narration} from '../../session/lesson/narration.js';
import {playbookToRepair} from '../../session/lesson/repair.js';
import {usageError} from '../../setup/fault-flags.js';
import {openTimeline} from '../../timeline/timeline.js';
import type {CommandContext} from '../context.js';
import {withWorkFolder} from '../open/work-folder.js';

/** `run CHALLENGE --work-in FOLDER`: judges the learner's copy, which it first makes if need be. */
export async function runRepair(
	named: Scenario | undefined,
	folder: string,
	context: CommandContext,
): Promise<number> {
	if (!named?.challenge?.repair) {
		throw usageError('--work-in needs a repair challenge.', '"rollscope lessons" lists them.');
	}

	const {challenge, setup} = named;
	const scenario = withWorkFolder(named, context, folder);
	const attempt = openTimeline({...setupInFolder(setup, scenario.workFolder!), faults: []});
	const judgement = judgeRepair(challenge, setup, attempt);
	const paragraphs: Narration[] =
		judgement.kind === 'won'
			? [{lead: 'won', text: challenge.solution.text}]
			: [
					{lead: 'goal', text: challenge.goal},
					{lead: judgement.kind, text: judgement.reason},
					{text: `Edit ${playbookToRepair(scenario)}, and run this again.`},
				];
	await context.print(paragraphs.map(paragraph => `${printable(captionText([paragraph]))}\n`));
	return judgement.kind === 'won' ? exitCodes.ok : exitCodes.error;
}
