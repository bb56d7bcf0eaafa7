import type { z } from 'zod';
import { DATA_FILE } from '../artifacts/datasets.ts';
import { rowsSchema } from '../artifacts/upload.ts';

/** What a tool adds to the route that it is made from. */
export interface ToolNotes {
  /** Follows the summary. */
  advice?: string;
  /** In place of the route's. */
  summary?: string;
  /** For a route that reads its body itself. */
  body?: z.ZodObject;
  /** Arguments that the tool does not offer, and always sends. */
  fixed?: Record<string, unknown>;
  isDestructive?: boolean;
}

const BILLED =
  'It is billed to the workspace by the second, and refused once the session has spent its budget.';

/** By the name of the route. */
export const TOOLS: Record<string, ToolNotes> = {
  getMe: {},
  getGpuCatalog: {},
  estimateCost: {},
  listRegions: {},
  createDataset: {
    body: rowsSchema,
    advice:
      'Use it for up to a few thousand short rows. Send a larger dataset as a JSONL file from a shell: ' +
      'curl -H "Authorization: Bearer $VERI_API_KEY" -F name=NAME -F file=@data.jsonl "$VERI_API_URL/v1/datasets"',
  },
  listDatasets: {},
  getDataset: {},
  createTrainingJob: {
    advice:
      `The script reads its dataset from $VERI_DATA_DIR/${DATA_FILE}, one JSON object a line, and writes the model's files to $VERI_OUTPUT_DIR. ` +
      "It has node and the server's programs, but none of your files or secrets, and no network unless the operator allows some. " +
      `This returns at once: follow the job with get_training_job_logs, then read its model_id with get_training_job. ${BILLED}`,
  },
  listTrainingJobs: {},
  getTrainingJob: {},
  getTrainingJobLogs: {
    summary: "Read one page of a training job's log",
    advice:
      'To follow a job, call it with wait_seconds: 30, and again with `after` set to the `next` that it returned, until `done` is true. ' +
      'To see why a job failed, use tail: 3000.',
    fixed: { follow: 'false' },
  },
  cancelTrainingJob: { isDestructive: true },
  listModels: { advice: 'A model is the output of a completed training job.' },
  getModel: { advice: 'The reply lists its files.' },
  createDeployment: {
    advice:
      'The engine llama.cpp serves a .gguf file, and vllm a folder in the Hugging Face layout. ' +
      `This returns at once, and create_chat_completion waits for it to start. ${BILLED}`,
  },
  listDeployments: {},
  getDeployment: { advice: 'Wherever a deployment is named by its id, its name works too.' },
  createChatCompletion: {
    advice: "Other fields of OpenAI's chat API, such as stop or top_p, are passed to the engine.",
    fixed: { stream: false },
  },
  stopDeployment: {},
  wakeDeployment: { advice: BILLED },
  deleteDeployment: { isDestructive: true },
};

export function toolName(routeName: string): string {
  return routeName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
