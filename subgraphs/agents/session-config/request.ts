export interface SessionConfigRequest {
  hosted: boolean;
  profileId?: string | null;
  agentReleaseId?: string | null;
  agentId?: string | null;
  agentSlug?: string | null;
  repositoryId?: string | null;
  attachedRepositoryIds?: string[] | null;
  model?: string | null;
}
