import * as z from 'zod';
import {changesSchema} from '../schema.js';

export const projectFileVersion = 1;

const text = z.string().min(1);
/** An id that happens to be all digits is read as a number. */
const findingId = z.union([text, z.int()]);

const shared = changesSchema.pick({
	inventory: true,
	hosts: true,
	extra_vars: true,
	options: true,
	answers: true,
	pairs: true,
	rules: true,
	services: true,
});

export const projectFileSchema = z
	.strictObject({
		rollscope: z.literal(projectFileVersion).describe('The version of this format'),
		$schema: text.optional(),
		...shared.shape,
		accepted: z
			.union([text, z.array(findingId), z.record(text, z.string().nullable())])
			.optional()
			.describe('Findings that do not fail the build: ids, ids with reasons, or a file of them'),
	})
	.meta({title: 'rollscope project file'});

export type ProjectFileData = z.infer<typeof projectFileSchema>;
